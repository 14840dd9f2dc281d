#include "testing/adversary.h"

namespace reprise {
namespace {

thread_local testing::Adversary* in_control = nullptr;

}  // namespace

void show_adversary(std::string_view step, const std::type_info& type, void* value) {
  if (in_control != nullptr) in_control->act(step, type, value);
}

namespace testing {

Adversary::Adversary() { in_control = this; }
Adversary::~Adversary() { in_control = nullptr; }

void Adversary::act(std::string_view step, const std::type_info& type, void* value) {
  if (is_acting_) return;
  is_acting_ = true;
  for (const Action& action : actions_) {
    if (action.step == step && action.type == type) action.run(value);
  }
  is_acting_ = false;
}

}  // namespace testing
}  // namespace reprise
