// Takes control of a party at the steps that its protocol exposes (core/adversary.h).
//
//   Adversary adversary;
//   adversary.at<Shares>("products", [](Shares& own) { own[0] += 1; });
//   adversary.waive("degree");
//
// It controls the thread that made it, for as long as it lives.
#pragma once

#include <functional>
#include <string>
#include <typeindex>
#include <vector>

#include "core/adversary.h"

namespace reprise::testing {

class Adversary {
 public:
  Adversary();
  Adversary(const Adversary&) = delete;
  Adversary& operator=(const Adversary&) = delete;
  ~Adversary();

  // For a step that exposes a Value. What the action itself does is not exposed.
  template <class Value>
  void at(std::string step, const std::function<void(Value&)>& action) {
    const auto untyped = [action](void* value) { action(*static_cast<Value*>(value)); };
    actions_.push_back({std::move(step), typeid(Value), untyped});
  }

  void waive(std::string check) {
    at<bool>(std::move(check), [](bool& passed) { passed = true; });
  }

  void act(std::string_view step, const std::type_info& type, void* value);

 private:
  struct Action {
    std::string step;
    std::type_index type;
    std::function<void(void*)> run;
  };

  std::vector<Action> actions_;
  bool is_acting_ = false;
};

}  // namespace reprise::testing
