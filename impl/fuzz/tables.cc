// The tables that users type or save from a spreadsheet, as each task checks them before it
// connects.
#include "araki/tasks/tasks.h"
#include "fuzz/command.h"
#include "fuzz/fuzz.h"
#include "hss/rms/program_text.h"
#include "hss/tasks/lines.h"
#include "math/goldilocks.h"
#include "task/party_input.h"
#include "threshold/tasks/tasks.h"

void reprise::fuzz::parse(Bytes input) {
  const std::filesystem::path file = file_of(input);
  static const auto kTasks = joined<Task>({araki::tasks(), threshold::tasks()});
  static const std::string kFiles = " --input " + file.string() + " --output table.out";
  static const std::array kCommands = {
      command_of(kTasks, "araki.aes" + kFiles),
      command_of(kTasks,
                 "threshold.elgamal-encrypt --keys " REPRISE_SAMPLES "/threshold-v2/best" + kFiles),
      command_of(kTasks, "threshold.ecdsa-sign --id 0 --keys " REPRISE_SAMPLES
                         "/threshold-v2/ecdsa" +
                             kFiles)};
  for (const Command& command : kCommands)
    attempt([&] { check_job(command.task, command.values); });

  attempt([&] { PartyInput(file, math::kGoldilocks, 2).instances(); });
  static const hss::Program kProgram = hss::read_program(REPRISE_SAMPLES "/hss-v1/program.rms");
  for (TextInput line(file, hss::table_of(kProgram.inputs)); line.next();)
    hss::parse_inputs(line, kProgram.inputs);
}
