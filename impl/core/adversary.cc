#include "core/adversary.h"

namespace reprise {

[[gnu::weak]] void show_adversary(std::string_view /*step*/, const std::type_info& /*type*/,
                                  void* /*value*/) {}

}  // namespace reprise
