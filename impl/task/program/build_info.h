// How the library was built. CMake writes the definition.
#pragma once

#include <map>
#include <string>

namespace reprise {

struct BuildInfo {
  std::string version;

  std::string compiler;
  std::string flags;
  std::map<std::string, std::string> libraries;
};

BuildInfo build_info();

}  // namespace reprise
