#pragma once

// Schema inference, training's first pass. Tables and sparse rows share what concerns rows and
// labels, and differ in how they come by their features.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "boostbin/parameters.hpp"
#include "read/cells/conversion.hpp"
#include "read/infer/profile.hpp"
#include "read/rows.hpp"
#include "read/source.hpp"
#include "read/table.hpp"

namespace boostbin {

class FeatureSurvey {
 public:
  FeatureSurvey() = default;
  FeatureSurvey(const FeatureSurvey&) = delete;
  FeatureSurvey& operator=(const FeatureSurvey&) = delete;
  virtual ~FeatureSurvey() = default;

  /// Other ranks have `rows_before` rows ahead of this one's.
  virtual void begin_pass(uint32_t rows_before) = 0;
  /// The stages of a chunk, which leave the observer's values in `block`.
  virtual void parse(size_t worker, Rows& rows, const Source& source, RowBlock& block) = 0;
  virtual void number(size_t worker, const Source& source, RowBlock& block) = 0;
  /// Merges what every thread of every rank has seen.
  virtual void end_pass(Cluster& cluster) = 0;
  /// Returns whether a guess was wrong, so that another pass is needed.
  virtual bool revise() = 0;
  /// Sets the columns of `survey`, logs what is notable, and returns the count of missing values.
  virtual uint64_t finish(Survey& survey) = 0;
};

/// Each of these binds `sources`, whose first has its layout, and sets the roles of `schema`.
std::unique_ptr<FeatureSurvey> table_survey(std::span<Source> sources, const Parameters& parameters,
                                            Schema& schema);
std::unique_ptr<FeatureSurvey> libsvm_survey(std::span<Source> sources,
                                             const Parameters& parameters, Schema& schema);

/// Unless so, the user has listed the words for missing values, and means each of them.
bool has_usual_missing_words(const Schema& schema);

/// Resolves the layout of a file that is stacked under `first`.
void resolve_stacked_layout(Source& source, const Source& first, const DialectParameters& dialect,
                            const Expectation& expected);

/// Sets the rows and the shard of `survey` after a pass, and returns what all the ranks dropped.
/// Throws if no rows are left.
DroppedRows count_all_rows(Survey& survey, const RowCounter& own, std::span<const Source> sources,
                           Cluster& cluster);

Survey infer_schema(std::span<Source> sources, const Parameters& parameters,
                    SurveyObserver& observer, GroupNames& groups, Cluster& cluster);

}  // namespace boostbin
