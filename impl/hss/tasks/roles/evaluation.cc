#include "hss/tasks/roles/evaluation.h"

#include <atomic>

#include "hss/tasks/program_options.h"

namespace reprise::hss {
namespace {

PadUse pads_of(const EvaluationRequest& request, size_t lines, size_t pads) {
  const size_t pad = request.pad;
  const bool each = request.pads_from.has_value();
  if (request.server.conversion != Conversion::kMasked) {
    if (pad == 0 && !each) return {};
    fail(Fault::kUsage, "{} needs --conversion masked", each ? "--pads-from" : "--pad");
  }
  if (!each) {
    if (pad < pads) return {pad};
    fail(Fault::kUsage, "there is no pad {}: the key was made with --pads {}", pad, pads);
  }
  if (pad != 0) fail(Fault::kUsage, "give --pad or --pads-from, not both");
  const size_t first = *request.pads_from;
  if (first + lines <= pads) return {first, true};
  fail(
      Fault::kUsage,
      "too few pads are left: {} lines need one each, and --pads-from {} leaves {} of the key's {}",
      lines, first, pads - std::min(first, pads), pads);
}

}  // namespace

Evaluation::Evaluation(const EvaluationRequest& request, const Program& program,
                       const KeyParameters& parameters, const InputLayout& layout, size_t lines,
                       size_t pads_of_key)
    : plan(request.server.plan(program, layout.from_secret_key)),
      settings{plan.precision_for(parameters, request.server.failure), request.server.window},
      pads(pads_of(request, lines, pads_of_key)),
      nonce(request.nonce) {}

ShareFile Evaluation::run(Session& session, const EvaluationKey& key,
                          const CiphertextFile& input) const {
  const KeyParameters& parameters = key.public_key.parameters;
  // Choices share the method's word, where their defaults leave the hash of stored shares alone.
  const uint64_t choices = static_cast<uint64_t>(plan.method) |
                           static_cast<uint64_t>(plan.flagging) << 8 |
                           static_cast<uint64_t>(pads.one_for_each_line) << 16;
  const std::string alike =
      nonce_of({choices, settings.precision.pattern, pads.first}, bytes_of(nonce));
  ShareFile output{{key_set_of(key.public_key), static_cast<uint32_t>(key.server), 2},
                   &parameters.group(),
                   sha256(bytes_of(input.body)),
                   sha256(bytes_of(alike)),
                   std::vector<OutputShare>(input.lines)};
  const std::array context = {output.ciphertexts, output.settings, digest_of(plan.program)};
  std::atomic<size_t> next = 0;
  session.on_every_lane([&](size_t) {
    ShareEvaluator::Settings own = settings;
    for (size_t i = next++; i < input.lines; i = next++) {
      const EncryptedInputs ciphertexts = input.line(parameters, i);
      own.pad = pads.pad_of(i);
      output.lines[i] = ShareEvaluator(key, ciphertexts, own, session.isa())
                            .run(plan, bytes_of(nonce_of({i}, bytes_of(context))));
    }
  });
  return output;
}

}  // namespace reprise::hss
