// reprise-party: the table of our tasks.
#include "araki/tasks/tasks.h"
#include "gmpfhe/tasks/tasks.h"
#include "hss/tasks/tasks.h"
#include "kdc/tasks/tasks.h"
#include "leviosa/tasks/tasks.h"
#include "math/tasks/tasks.h"
#include "task/program.h"
#include "threshold/tasks/tasks.h"

// A hash of the sources, the same on every architecture. CMake writes the definition.
extern const char* const kSourceId;

int main(int argc, char** argv) {
  using namespace reprise;
  return run_tasks(argc, argv,
                   joined<Task>({araki::tasks(), kdc::tasks(), hss::tasks(), gmpfhe::tasks(),
                                 threshold::tasks(), leviosa::tasks(), math::tasks()}),
                   kSourceId);
}
