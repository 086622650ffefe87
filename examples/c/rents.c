/* Learns rents from an array, saves the model as rents.bin, and prints the rent of a new flat. */
#include <boostbin/boostbin.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 200, COLUMNS = 2 };

static void check(boostbin_status status) {
  if (status == BOOSTBIN_OK) return;
  fprintf(stderr, "%s\n%s\n", boostbin_error_message(), boostbin_error_remedy());
  exit(status);
}

static boostbin_table* table_of(const float* flats, size_t rows) {
  const char* const names[COLUMNS] = {"area", "floor"};
  boostbin_table* table;
  check(boostbin_table_from_dense(flats, BOOSTBIN_FLOAT32, rows, COLUMNS, COLUMNS * sizeof(float),
                                  sizeof(float), names, &table));
  return table;
}

int main(void) {
  float flats[ROWS][COLUMNS];
  double rents[ROWS];
  for (int row = 0; row < ROWS; ++row) {
    flats[row][0] = 30 + row * 7 % 90;
    flats[row][1] = row % 8;
    rents[row] = 12 * flats[row][0] + 20 * flats[row][1];
  }
  boostbin_table* data = table_of(flats[0], ROWS);
  check(boostbin_table_set_role_numbers(data, "label", rents, ROWS));

  boostbin_settings* settings;
  check(boostbin_settings_new(&settings));
  check(boostbin_settings_set(settings, "rounds", "50"));
  boostbin_model* model;
  check(boostbin_train(data, NULL, settings, &model));
  check(boostbin_model_save(model, "rents.bin"));

  const float flat[COLUMNS] = {65, 3};
  boostbin_table* query = table_of(flat, 1);
  double rent;
  check(boostbin_predict(model, query, NULL, BOOSTBIN_VALUE, &rent, 1));
  printf("%.0f\n", rent);

  boostbin_table_free(query);
  boostbin_model_free(model);
  boostbin_settings_free(settings);
  boostbin_table_free(data);
  return 0;
}
