// The steps at which a test may watch a party, make it cheat, or turn one of its checks off.
//
//   expose("products", own);                     // a test may read or change the value
//   if (!passes("degree", fits)) fail(...);      // a test may waive the check
//
// Both end in show_adversary(), which is empty here. Only a program that links testing/adversary.cc
// has another, so no option, variable or peer can make the shipped program deviate.
#pragma once

#include <string_view>
#include <typeinfo>

namespace reprise {

void show_adversary(std::string_view step, const std::type_info& type, void* value);

template <class Value>
void expose(std::string_view step, Value& value) {
  show_adversary(step, typeid(Value), &value);
}

[[nodiscard]] inline bool passes(std::string_view check, bool passed) {
  expose(check, passed);
  return passed;
}

}  // namespace reprise
