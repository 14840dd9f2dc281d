#include "core/error.h"
#include "gmpfhe/ckks/opening.h"
#include "gmpfhe/tasks/ckks/flooding.h"
#include "gmpfhe/tasks/ckks/key_folder.h"
#include "gmpfhe/tasks/ckks/memory.h"
#include "gmpfhe/tasks/ckks/oracle.h"
#include "gmpfhe/tasks/ckks/ring_options.h"
#include "gmpfhe/tasks/ckks/seal_files.h"
#include "gmpfhe/tasks/cnn/model_file.h"
#include "gmpfhe/tasks/cnn/own_model.h"
#include "gmpfhe/tasks/cnn/roles.h"
#include "gmpfhe/tasks/parties.h"
#include "gmpfhe/tasks/tasks.h"
#include "task/benchmark.h"

namespace reprise::gmpfhe::cnn {
namespace {

namespace fs = std::filesystem;

// A bound on the error of our own model's encrypted scores. docs/ckks.md says what it rests on.
constexpr size_t kNoiseBits = 18;
constexpr size_t kMnistImages = 10;
constexpr size_t kMostKeptCiphertexts = 256;
constexpr size_t kMostReplays = 5;

struct InferenceOptions : Options {
  size_t parties = parties_option(*this, "How many share the key. With --keys, a share says so");
  FileOption input = input_file("input", "party-0",
                                "Party 0's 28x28 images, light on dark: an idx file, gzipped or "
                                "not, or a PNG. Default: MNIST's test set");
  FileOption output = output_file("output", "party-0", "At party 0: gets one class per line");
  FileOption keys = input_file("keys", "party",
                               "From gmpfhe.ckks-keygen --rotations cnn. The evaluator reads only "
                               "the public files. Default: make keys for this run");
  std::optional<size_t> limit =
      optional_integer("limit", 1, kMostImages,
                       "Take only the first images. Default: all of --input, or 10 of MNIST");
  FileOption mnist = mnist_option(*this);
  FileOption model = model_option(*this, "party-1");
  size_t flood_bits = ckks::flood_bits_option(*this);
  ckks::KeyMethod method = ckks::key_method_option(*this, "keygen-variant", Variant::kBest);
  ckks::RingOptions ring{*this};
};

class InferenceJob final : public Job {
 public:
  explicit InferenceJob(const InferenceOptions& options)
      : options_(options),
        parties_(options.parties),
        flooding_{kNoiseBits, options.flood_bits},
        folder_(options.keys),
        parameters_(folder_ ? ckks::read_parameters(*folder_ / ckks::kParametersFile)
                            : ckks::parse_parameters(options.ring.parameters)) {
    options.ring.refuse_insecure(parameters_);
    CiphertextLevels::check(parameters_);
    if (options.input.has_value() && options.mnist.has_value() && !options.model) {
      fail(Fault::kUsage, "--input and --mnist both name the images; give one");
    }
  }

  net::Terms load(size_t id) override {
    net::Terms terms = folder_ ? load_keys(id) : net::Terms{};
    terms["--keys"] = folder_ ? "given" : "not given";
    // A role that is given a file will not have the secret key opened.
    const bool has_files = folder_ || options_.input.has_value() || options_.output.has_value();
    if (has_files || id == kImageOwner) terms["benchmark"] = std::to_string(has_files ? 0 : 1);
    if (id == kModelOwner) {
      options_.model ? load_model() : refuse_drowning();
      terms["own model"] = std::to_string(options_.model ? 1 : 0);
    }
    if (id == kImageOwner) {
      load_images();
      terms["images"] = std::to_string(images_.pixels.size());
    }
    return terms;
  }

  size_t memory_bytes(size_t id) const override {
    const size_t rotations = ckks::parse_rotations("cnn", parameters_).size();
    const size_t keys = ckks::keys_memory_bytes(parameters_, rotations);
    const size_t polynomial = parameters_.polynomial_bytes();
    const Packing packing(parameters_.slots());
    size_t bytes = ckks::ring_memory_bytes(parameters_) +
                   (64 + 4 * packing.diagonals() + 8 * packing.image_vectors()) * polynomial;
    if (id == kImageOwner) {
      const size_t kept = std::min(images_.pixels.size(), kMostKeptCiphertexts);
      bytes += images_.memory_bytes + (4 * parties_ + kept / 2) * polynomial;
    }
    // A second key set and the evaluator's work, to measure the error.
    if (id == kModelOwner && own_model_) bytes += 2 * keys + 64 * polynomial + 32 * kMiB;
    if (id == parties_) return bytes + (folder_ ? 3 * std::max(keys, stored_key_bytes()) : keys);
    if (folder_) return bytes + ckks::keys_memory_bytes(parameters_, 0);
    return bytes + keys + options_.method.memory_bytes(parties_, parameters_, rotations);
  }

  void run(Session& session) override {
    const size_t images = session.announced("images");
    const bool has_own_model = session.announced("own model") == 1;
    const bool is_benchmark = session.announced("benchmark") == 1 && !has_own_model;
    const bool owns_images = session.id() == kImageOwner;
    if (owns_images && folder_) ckks::warn_if_off(flooding_);
    if (!keys_) keys_ = make_keys(session, ring(), options_.method);
    if (has_own_model) flooding_.noise_bits = announce_noise_bits(session);
    flooding_.noise_bits += ckks::extra_noise_bits(keys_->summands);
    const auto room =
        has_own_model ? CiphertextLevels::Room::kWide : CiphertextLevels::Room::kUsual;
    Inference inference(session, ring(), *keys_, flooding_, room);
    std::vector<Scores> scores;
    std::vector<Ciphertext> kept;

    inference.encrypt_model(own_model_ ? own_model_->weights() : Classifier::trained());
    for (size_t i = 0; i < images; ++i) {
      inference.encrypt_image(owns_images ? images_.pixels[i] : Image{});
      inference.evaluate();
      scores.push_back(inference.decrypt());
      if (is_benchmark && owns_images && i < kMostKeptCiphertexts) {
        kept.push_back(inference.encrypted_scores());
      }
      if (is_benchmark && i < kMostReplays) compare_with_seal_alone(session, inference);
    }

    const double scale = inference.encrypted_scores().scale();
    // Precision is that of scores in the usual room, however far they were scaled up.
    const double widening = has_own_model ? CiphertextLevels::room_for_scores(parameters_, room) /
                                                CiphertextLevels::kUsualRoom
                                          : 1;
    report(session, images, scale * widening);
    if (!images_.labels.empty()) report_accuracy(session, scores);
    if (!images_.labels.empty() && !has_own_model) check_scores(session, scores, scale);
    if (is_benchmark) check_error_bound(session, inference.packing(), kept);
    if (output_) {
      for (const Scores& each : scores) output_->write(fmt::format("{}\n", class_of(each)));
      output_->commit();
    }
  }

 private:
  const ckks::Ring& ring() {
    if (!ring_) ring_.emplace(parameters_);
    return *ring_;
  }

  size_t stored_key_bytes() const {
    std::error_code missing;
    const size_t bytes = fs::file_size(*folder_ / ckks::kGaloisFile, missing);
    return missing ? 0 : bytes;
  }

  net::Terms load_keys(size_t id) {
    ckks::PublicKeys& keys = keys_.emplace(RoleKeys{{ring(), {}}}).keys;
    if (id < parties_) {
      ckks::StoredShare stored = ckks::read_stored_share(*folder_, id, parties_);
      keys.encryption = ckks::read_own_public_key(*folder_, id, ring(), stored);
      keys_->share = std::move(stored.share);
      keys_->summands = stored.summands;
      return stored.fingerprints.terms();
    }
    keys.encryption = ckks::read_public_key(*folder_ / ckks::kPublicKeyFile, ring());
    ckks::read_switching_keys(*folder_ / ckks::kRelinearisationFile, ring(), keys.relinearisation);
    ckks::read_switching_keys(*folder_ / ckks::kGaloisFile, ring(), keys.galois);
    SealMath::check(ring(), keys, Packing(parameters_.slots()));
    return ckks::Fingerprints{ckks::digest_of(keys.encryption.data()),
                              ckks::digest_of(keys.relinearisation), ckks::digest_of(keys.galois)}
        .terms();
  }

  size_t extra_noise_bits() const {
    return ckks::extra_noise_bits(keys_ ? keys_->summands : options_.method.summands(parties_));
  }

  // Under our own model, whose error is known.
  void refuse_drowning() const {
    const ckks::Flooding flooding{kNoiseBits + extra_noise_bits(), flooding_.flood_bits};
    const auto scale = static_cast<double>(parameters_.primes[1]);
    if (flooding.precision_bits(parties_, parameters_.degree, scale) >= 0) return;
    fail(Fault::kUsage, "--flood-bits {} would drown the scores", flooding.flood_bits);
  }

  void load_model() {
    own_model_.emplace(*read_model(*options_.model), options_.model->string(), parameters_,
                       read_mnist(options_.mnist).pixels);
    own_model_->require_resolution(parameters_, parties_, flooding_.flood_bits, extra_noise_bits());
  }

  // Party 1 measures its model's error, and tells the others, since each party floods.
  size_t announce_noise_bits(Session& session) {
    constexpr size_t kMostNoiseBits = 60;
    std::array<uint8_t, 1> bits{};
    session.timed("measure-model", [&] {
      net::Mesh& mesh = session.mesh();
      if (session.id() != kModelOwner) return mesh.receive(kModelOwner, bits);
      bits[0] = own_model_->measure_noise_bits(ring());
      for (size_t role = 0; role < mesh.size(); ++role) {
        if (role != kModelOwner) mesh.send(role, bits);
      }
    });
    if (bits[0] > kMostNoiseBits)
      fail(Fault::kProtocol, "party 1 announced an error of {} bits", bits[0]);
    return bits[0];
  }

  void load_images() {
    const bool has_input = options_.input.has_value();
    if (has_input && !options_.output.has_value()) fail(Fault::kUsage, "--input needs --output");
    images_ = has_input ? read_images(*options_.input) : read_mnist(options_.mnist);
    const size_t usual = has_input ? kMostImages : kMnistImages;
    images_.keep_first(options_.limit.value_or(usual));
    refuse_key_file_as_output(options_.output, options_.keys, ckks::public_files());
    if (options_.output.has_value()) output_.emplace(*options_.output);
  }

  // After each of the first images, so that both see the machine in the same state.
  void compare_with_seal_alone(Session& session, Inference& inference) {
    session.untimed("yardstick", [&] {
      if (!inference.is_evaluator()) return;
      using enum SealMath::Operation;
      SealMath& math = inference.math();
      session.report("products", static_cast<double>(math.count(kMultiply) + math.count(kSquare)));
      session.report("rotations", static_cast<double>(math.count(kRotate)));
      Prg prg = session.prg().fork();
      seal_alone_seconds_ += math.replay_alone(prg);
      session.report("evaluation_overhead",
                     session.cost_of("evaluate").cpu_seconds / seal_alone_seconds_);
    });
  }

  void report(Session& session, size_t images, double scale) const {
    const auto count = static_cast<double>(images);
    session.report("images", count);
    if (session.id() == parties_) {
      session.report("evaluation_cpu_seconds", session.cost_of("evaluate").cpu_seconds / count);
    }
    session.report("insecure_parameters", parameters_.is_secure() ? 0 : 1);
    if (session.id() != parties_)
      ckks::report_flooding(session, flooding_, parameters_.degree, scale);
  }

  void report_accuracy(Session& session, const std::vector<Scores>& scores) const {
    double right = 0;
    for (size_t i = 0; i < scores.size(); ++i)
      right += class_of(scores[i]) == images_.labels[i] ? 1 : 0;
    session.report("accuracy_percent", 100 * right / static_cast<double>(scores.size()));
  }

  // MNIST's images and the trained network are public, so the answers are known.
  void check_scores(Session& session, std::vector<Scores>& scores, double scale) const {
    submit_number(scores[0][0]);
    const double allowed =
        std::exp2(-flooding_.precision_bits(parties_, parameters_.degree, scale));
    double worst = 0;
    double agreeing = 0;
    for (size_t i = 0; i < scores.size(); ++i) {
      const Scores clear = Classifier::trained().scores(images_.pixels[i]);
      worst = std::max(worst, largest_difference(scores[i], clear));
      agreeing += class_of(scores[i]) == class_of(clear) ? 1 : 0;
    }
    expect_answer(worst <= allowed, "a score is {:.2g} from the clear one", worst);
    session.report("measured_precision_bits", -std::log2(worst));
    session.report("agreement_percent", 100 * agreeing / static_cast<double>(scores.size()));
  }

  // The flooding is only as good as the bound, so a benchmark ends by measuring the error.
  void check_error_bound(Session& session, const Packing& packing,
                         const std::vector<Ciphertext>& kept) {
    session.untimed("check", [&] {
      if (session.id() == parties_) return;
      ckks::Opener(session.mesh(), parties_, ring(), ring().key_limbs())
          .to_party_zero(keys_->share);
      if (session.id() != kImageOwner) return;
      const ckks::Oracle oracle(ring(), keys_->share);
      double bits = 0;
      for (size_t i = 0; i < kept.size(); ++i) {
        const Vector clear = packing.pack(Classifier::trained().scores(images_.pixels[i]));
        bits = std::max(bits, oracle.error_bits(kept[i], {clear.begin(), clear.end()}));
      }
      expect_answer(bits <= static_cast<double>(flooding_.noise_bits),
                    "an error of {:.1f} bits exceeds its bound", bits);
      session.report("measured_noise_bits", bits);
      session.mark_verified();
    });
  }

  InferenceOptions options_;
  size_t parties_;
  ckks::Flooding flooding_;
  std::optional<fs::path> folder_;
  ckks::RingParameters parameters_;
  std::optional<ckks::Ring> ring_;
  std::optional<RoleKeys> keys_;
  Images images_;
  std::optional<OwnModel> own_model_;
  std::optional<OutputFile> output_;
  double seal_alone_seconds_ = 0;
};

}  // namespace

Task inference_task() {
  using enum Metric::Combine;
  return {
      .name = "gmpfhe.cnn",
      .summary = "Classifies party 0's images of digits with party 1's network, both encrypted",
      .security = passive_security(
          "So may the evaluator, which has only the public keys and is trusted to compute "
          "correctly. Party 0 learns the ten scores, and with --model all learn a bound on their "
          "error. The flooding is not 40-bit statistical "
          "hiding."),
      .other_roles = {"evaluator"},
      .metrics = ckks::with_flooding_metrics({
          {"images", "", kMax, "How many were classified"},
          {"evaluation_cpu_seconds", "s", kMax, "The evaluator's, for one image"},
          {"agreement_percent", "%", kMin, "On MNIST: classes that equal the clear network's"},
          {"accuracy_percent", "%", kMin, "On MNIST: classes that equal their labels"},
          {"measured_precision_bits", "bit", kMin,
           "On MNIST: bits after the point that were right in the worst score"},
          {"measured_noise_bits", "bit", kMax,
           "In a benchmark: the largest error before flooding, of the first 256 images"},
          {"evaluation_overhead", "", kMax,
           "In a benchmark: the evaluator's CPU time over that of its SEAL operations alone"},
          {"products", "", kMax, "In a benchmark: products of ciphertexts, for one image"},
          {"rotations", "", kMax, "And rotations"},
          insecure_metric(),
      }),
      .make_job = job_of<InferenceJob, InferenceOptions>,
      .implied_options = ckks::options_of_keys,
  };
}

}  // namespace reprise::gmpfhe::cnn
