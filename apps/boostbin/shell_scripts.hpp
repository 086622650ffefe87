#pragma once

// Tab completion for each shell, written from the commands' own declarations.

#include <span>
#include <string>

#include "command.hpp"

namespace boostbin {

std::string bash_completion(std::span<const Command> commands);
std::string zsh_completion(std::span<const Command> commands);
std::string fish_completion(std::span<const Command> commands);

}  // namespace boostbin
