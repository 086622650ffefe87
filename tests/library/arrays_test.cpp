// Dense and sparse arrays, against the program on the same table as a file.

#include <array>
#include <cstdint>
#include <numeric>

#include "library/handles.hpp"

namespace boostbin::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

template <typename Index, typename Value>
struct Csr {
  explicit Csr(const Numbers& numbers) {
    for (size_t cell = 0; cell < numbers.values.size(); ++cell) {
      // One zero in a while is stored.
      if (numbers.values[cell] != 0 || cell % 7 == 0) {
        indices.push_back(cell % Numbers::width);
        values.push_back(numbers.values[cell]);
      }
      if ((cell + 1) % Numbers::width == 0) starts.push_back(indices.size());
    }
  }

  [[nodiscard]] TableHandle table() const {
    return table_from(boostbin_table_from_csr, starts.data(), indices.data(),
                      sizeof(Index) == 4 ? BOOSTBIN_INT32 : BOOSTBIN_INT64, values.data(),
                      sizeof(Value) == 4 ? BOOSTBIN_FLOAT32 : BOOSTBIN_FLOAT64, starts.size() - 1,
                      values.size());
  }

  [[nodiscard]] std::string libsvm(const std::vector<double>& labels,
                                   const std::vector<double>& queries = {}) const {
    std::string text;
    for (size_t row = 0; row < labels.size(); ++row) {
      text += fmt::format("{}", labels[row]);
      if (!queries.empty()) text += fmt::format(" qid:{}", queries[row]);
      for (Index entry = starts[row]; entry < starts[row + 1]; ++entry)
        text += fmt::format(" {}:{}", indices[entry], values[entry]);
      text += '\n';
    }
    return text;
  }

  std::vector<Index> starts{0};
  std::vector<Index> indices;
  std::vector<Value> values;
};

TEST(Dense, GivesTheBytesOfCsvInAnyOrderAndType) {
  const Workspace folder;
  const Numbers numbers(5000, 1);
  folder.write("t.csv", numbers.csv("f0,f1,f2,f3,label,weight", true));
  const Flags flags{{"rounds", "3"}, {"threads", "2"}};
  const std::string wanted =
      program_bytes(folder, "--data t.csv --label label --weight weight", flags);

  const TableHandle by_rows = numbers.table();
  set_numbers(by_rows, "weight", numbers.weights);
  EXPECT_EQ(bytes_of(trained(by_rows, settings_of(flags))), wanted);

  // Column by column, and with the last row first.
  std::vector<float> turned(numbers.values.size());
  for (size_t cell = 0; cell < turned.size(); ++cell) {
    turned[((cell % 4 + 1) * numbers.rows) - 1 - (cell / 4)] =
        static_cast<float>(numbers.values[cell]);
  }
  const TableHandle by_columns =
      table_from(boostbin_table_from_dense, &turned[numbers.rows - 1], BOOSTBIN_FLOAT32,
                 numbers.rows, 4, -4, 4 * numbers.rows, nullptr);
  const std::vector<int64_t> labels(numbers.labels.begin(), numbers.labels.end());
  must(boostbin_table_set_role(by_columns.get(), "label",
                               table_from(boostbin_table_from_dense, labels.data(), BOOSTBIN_INT64,
                                          numbers.rows, 1, 8, 0, nullptr)
                                   .get()));
  set_numbers(by_columns, "weight", numbers.weights);
  EXPECT_EQ(bytes_of(trained(by_columns, settings_of(flags))), wanted);
}

TEST(Dense, GivesTheBytesOfCsvWithNoSettings) {
  const Workspace folder;
  const Numbers numbers(60, 2);
  folder.write("t.csv", numbers.csv());
  EXPECT_EQ(bytes_of(trained(numbers.table(), {})),
            program_bytes(folder, "--data t.csv --label label", {}));
}

TEST(Dense, StopsEarlyOnAValidationTableAndContinuesAModel) {
  const Workspace folder;
  const Numbers numbers(300, 3);
  const Numbers held_out(100, 4);
  const std::array names{"a", "b", "label", "d"};
  folder.write("t.csv", numbers.csv("a,b,label,d,label_"));
  folder.write("v.csv", held_out.csv("a,b,label,d,label_"));
  Flags flags{{"rounds", "40"}, {"early_stopping", "2"}, {"learning_rate", "0.9"}};
  const ModelHandle model =
      trained(numbers.table(names.data()), settings_of(flags), held_out.table(names.data()));
  EXPECT_LT(boostbin_model_rounds(model.get()), 40);
  EXPECT_EQ(bytes_of(model),
            program_bytes(folder, "--data t.csv --valid v.csv --label label_", flags));

  must(boostbin_model_save(model.get(), folder.path("first.bin").c_str()));
  flags = {{"rounds", "2"}, {"init_model", folder.path("first.bin")}};
  EXPECT_EQ(bytes_of(trained(held_out.table(names.data()), settings_of(flags))),
            program_bytes(folder, "--data v.csv", flags));
}

TEST(Dense, ScoresAsTheProgramDoes) {
  const Workspace folder;
  const Numbers numbers(4500, 5);
  folder.write("t.csv", numbers.csv("a,b,c,d,y"));
  program_bytes(folder, "--data t.csv --label y --objective multiclass",
                {{"rounds", "2"}, {"max_depth", "3"}});
  boostbin_model* loaded = nullptr;
  must(boostbin_model_load(folder.path("model.bin").c_str(), &loaded));
  const ModelHandle model(loaded, boostbin_model_free);
  // Columns without names are the model's, in order.
  const TableHandle table = numbers.table();
  const SettingsHandle settings = settings_of({{"threads", "2"}});
  const std::vector<double> values = predicted(model, table, BOOSTBIN_VALUE, settings);
  const std::vector<double> margins = predicted(model, table, BOOSTBIN_MARGIN);
  const std::vector<double> shap = explained(model, table, settings);

  const auto every = [](const std::vector<double>& all, size_t first, size_t step) {
    std::vector<double> some;
    for (; first < all.size(); first += step) some.push_back(all[first]);
    return some;
  };
  const std::string value_lines = folder.output_of("predict model.bin t.csv");
  const std::string margin_lines = folder.output_of("predict model.bin t.csv --kind margin");
  for (size_t output = 0; output < 3; ++output) {
    EXPECT_EQ(every(values, output, 3), numbers_in(value_lines, output + 1));
    EXPECT_EQ(every(margins, output, 3), numbers_in(margin_lines, output));
  }
  const std::string shap_lines = folder.output_of("explain model.bin t.csv");
  for (size_t column = 0; column < 5; ++column) {
    EXPECT_EQ(every(shap, column, 5), numbers_in(shap_lines, column + 1));
  }
  std::vector<double> sums;
  for (auto line = shap.begin(); line != shap.end(); line += 5)
    sums.push_back(std::accumulate(line, line + 5, 0.0));
  EXPECT_THAT(sums, Pointwise(DoubleNear(1e-5), margins));

  const TableHandle narrow = table_from(boostbin_table_from_dense, numbers.values.data(),
                                        BOOSTBIN_FLOAT64, 1, 3, 0, 8, nullptr);
  std::array<double, 3> output{};
  EXPECT_THAT(boostbin_predict(loaded, narrow.get(), nullptr, BOOSTBIN_VALUE, output.data(), 3),
              fails_with(BOOSTBIN_DATA_ERROR, "3 columns without names, but the model has 4"));
}

TEST(Csr, GivesTheBytesAndPredictionsOfLibsvm) {
  const Workspace folder;
  const Numbers numbers(5000, 6);
  const Csr<int32_t, float> narrow(numbers);
  const Csr<int64_t, double> wide(numbers);
  folder.write("t.svm", wide.libsvm(numbers.labels));
  for (const char* absent : {"zero", "missing"}) {
    const Flags flags{
        {"rounds", "3"}, {"objective", "squared"}, {"absent", absent}, {"threads", "2"}};
    const std::string wanted = program_bytes(folder, "--data t.svm --valid t.svm", flags);
    const std::vector<double> predictions = numbers_in(folder.output_of("predict model.bin t.svm"));
    for (const TableHandle& table : {narrow.table(), wide.table()}) {
      set_numbers(table, "label", numbers.labels);
      const ModelHandle model = trained(table, settings_of(flags), table);
      EXPECT_EQ(bytes_of(model), wanted);
      EXPECT_EQ(predicted(model, table), predictions);
    }
  }
}

TEST(Csr, RanksByItsGroups) {
  const Workspace folder;
  const Numbers numbers(300, 7);
  const Csr<int32_t, double> csr(numbers);
  std::vector<double> queries(numbers.rows);
  for (size_t row = 0; row < numbers.rows; ++row) queries[row] = std::floor(row / 12.0);
  folder.write("t.svm", csr.libsvm(numbers.labels, queries));
  const TableHandle table = csr.table();
  set_numbers(table, "label", numbers.labels);
  set_numbers(table, "group", queries);
  const Flags flags{{"rounds", "3"}};
  EXPECT_EQ(bytes_of(trained(table, settings_of(flags), table)),
            program_bytes(folder, "--data t.svm --valid t.svm", flags));
}

TEST(Csr, TakesWeightsAndOffsetsAsADenseArrayDoes) {
  Numbers numbers(400, 8);
  numbers.weights[5] = 0;
  const Csr<int32_t, double> csr(numbers);
  const TableHandle sparse = csr.table();
  const TableHandle dense = numbers.table();
  const SettingsHandle settings = settings_of({{"rounds", "3"}, {"objective", "squared"}});
  const std::vector<double> plain = predicted(trained(dense, settings), dense);
  for (const TableHandle& table : {sparse, dense}) {
    set_numbers(table, "label", numbers.labels);
    set_numbers(table, "weight", numbers.weights);
    set_numbers(table, "offset", numbers.weights);
  }
  const ModelHandle model = trained(sparse, settings, sparse);
  EXPECT_EQ(predicted(model, sparse), predicted(trained(dense, settings), dense));
  EXPECT_EQ(predicted(model, sparse), predicted(model, dense));
  EXPECT_NE(predicted(model, sparse), plain);
}

TEST(Csr, RefusesBadStartsAndIndices) {
  const auto status = [](std::vector<int64_t> starts, std::vector<int64_t> indices) {
    const std::vector<double> values(indices.size());
    boostbin_table* table = nullptr;
    return boostbin_table_from_csr(starts.data(), indices.data(), BOOSTBIN_INT64, values.data(),
                                   BOOSTBIN_FLOAT64, starts.size() - 1, indices.size(), &table);
  };
  EXPECT_THAT(status({0, 2, 1}, {0, 1}), fails_with(BOOSTBIN_DATA_ERROR, "row 2: its entries"));
  EXPECT_THAT(status({0, 3}, {0, 1}), fails_with(BOOSTBIN_DATA_ERROR, "from 0 to 3, of 2"));
  EXPECT_THAT(status({0, 2}, {0, -1}), fails_with(BOOSTBIN_DATA_ERROR, "the index -1"));
  EXPECT_THAT(status({0, 1}, {int64_t{1} << 32}), fails_with(BOOSTBIN_DATA_ERROR, "4294967296"));
  EXPECT_THAT(status({0, 3}, {4, 1, 4}), fails_with(BOOSTBIN_DATA_ERROR, "4 more than once"));
}

}  // namespace
}  // namespace boostbin::test
