#include "net/transport/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <vector>

#include "core/error.h"
#include "core/openssl.h"
#include "net/transport/certificates.h"
#include "net/transport/socket.h"

namespace reprise::net {
namespace {

namespace fs = std::filesystem;

// OpenSSL talks to a pair of ring buffers, so that one system call moves many 16 KiB records.
class TlsChannel final : public Channel {
 public:
  TlsChannel(std::unique_ptr<Wire> wire, SSL_CTX* context)
      : wire_(std::move(wire)), session_(SSL_new(context)) {
    BIO* inner = nullptr;
    BIO* outer = nullptr;
    require_openssl(session_ && BIO_new_bio_pair(&inner, kBufferSize, &outer, kBufferSize) == 1);
    SSL_set_bio(session_.get(), inner, inner);
    ciphertext_.reset(outer);
  }

  void shake_hands(TlsIdentity::Side side, X509* expected, Clock::time_point deadline) {
    SSL_set_app_data(session_.get(), expected);
    const auto step = side == TlsIdentity::Side::kDialled ? SSL_connect : SSL_accept;
    for (;;) {
      const bool done = succeeded(step(session_.get()));
      const bool flushed = flush();
      if (done && flushed) return;
      if (!done && refill()) continue;
      pollfd event = flushed ? wire_->readable() : wire_->writable();
      if (!wait_for({&event, 1}, deadline)) throw Disconnected("it fell silent");
    }
  }

  size_t write(Bytes head, Bytes body) override {
    size_t taken = 0;
    for (Bytes piece : {head, body}) {
      while (!piece.empty()) {
        size_t count = 0;
        if (!succeeded(SSL_write_ex(session_.get(), piece.data(), piece.size(), &count)) &&
            !flush()) {
          return taken;
        }
        piece = piece.subspan(count);
        taken += count;
      }
    }
    return taken;
  }

  size_t read(MutableBytes head, MutableBytes body) override {
    size_t given = 0;
    // The head alone, so that a bad one is refused before a wait or a hang-up hides it.
    for (MutableBytes piece = head.empty() ? body : head; !piece.empty();) {
      size_t count = 0;
      if (!succeeded(SSL_read_ex(session_.get(), piece.data(), piece.size(), &count)) &&
          !refill()) {
        break;
      }
      piece = piece.subspan(count);
      given += count;
    }
    return given;
  }

  bool flush() override {
    char* data = nullptr;
    for (int size = 0; (size = BIO_nread0(ciphertext_.get(), &data)) > 0;) {
      const size_t written = wire_->write({}, bytes_of(std::span(data, size)));
      if (written == 0) return false;
      BIO_nread(ciphertext_.get(), &data, static_cast<int>(written));
    }
    return true;
  }

  Wire& wire() override { return *wire_; }

 private:
  static constexpr size_t kBufferSize = 128 * kKiB;

  bool refill() {
    char* space = nullptr;
    const int size = BIO_nwrite0(ciphertext_.get(), &space);
    require_openssl(size > 0);
    const size_t got = wire_->read({}, mutable_bytes_of(std::span(space, size)));
    BIO_nwrite(ciphertext_.get(), &space, static_cast<int>(got));
    return got > 0;
  }

  // False if the call must be repeated after moving ciphertext.
  bool succeeded(int result) {
    if (result == 1) return true;
    const int error = SSL_get_error(session_.get(), result);
    if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE) return false;
    const std::string reason = last_openssl_error();
    flush();  // the alert tells the peer why
    throw TlsFailure(reason);
  }

  std::unique_ptr<Wire> wire_;
  Owned<SSL, SSL_free> session_;
  Owned<BIO, BIO_free> ciphertext_;
};

int is_pinned_certificate(X509_STORE_CTX* store, void* /*unused*/) {
  const auto* session =
      static_cast<SSL*>(X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx()));
  const auto* expected = static_cast<X509*>(SSL_get_app_data(session));
  if (X509_cmp(X509_STORE_CTX_get0_cert(store), expected) == 0) return 1;
  X509_STORE_CTX_set_error(store, X509_V_ERR_CERT_REJECTED);
  return 0;
}

template <class Read>
auto read_pem(const fs::path& path, std::string_view what, Read read) {
  const Owned<BIO, BIO_free> file(BIO_new_file(path.c_str(), "r"));
  if (!file) fail(Fault::kUsage, "cannot read {}: {}", path.string(), last_system_error());
  const auto never_ask_for_a_password = [](char*, int, int, void*) { return -1; };
  auto* loaded = read(file.get(), nullptr, never_ask_for_a_password, nullptr);
  ERR_clear_error();
  if (loaded == nullptr) fail(Fault::kUsage, "{} is not {} in PEM format", path.string(), what);
  return loaded;
}

}  // namespace

struct TlsIdentity::State {
  Owned<SSL_CTX, SSL_CTX_free> context{SSL_CTX_new(TLS_method())};
  std::vector<Owned<X509, X509_free>> certificates;
};

TlsIdentity::TlsIdentity(const fs::path& folder, size_t own_id, size_t count)
    : state_(std::make_unique<State>()) {
  for (size_t id = 0; id < count; ++id) {
    state_->certificates.emplace_back(
        read_pem(certificate_path(folder, id), "a certificate", PEM_read_bio_X509));
  }
  const Owned<EVP_PKEY, EVP_PKEY_free> key(
      read_pem(key_path(folder, own_id), "an unencrypted private key", PEM_read_bio_PrivateKey));

  SSL_CTX* context = state_->context.get();
  require_openssl(context != nullptr &&
                  SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION) == 1 &&
                  SSL_CTX_set_ciphersuites(context, "TLS_AES_128_GCM_SHA256") == 1 &&
                  SSL_CTX_set_num_tickets(context, 0) == 1);
  SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  SSL_CTX_set_cert_verify_callback(context, is_pinned_certificate, nullptr);
  if (SSL_CTX_use_certificate(context, state_->certificates.at(own_id).get()) != 1 ||
      SSL_CTX_use_PrivateKey(context, key.get()) != 1 || SSL_CTX_check_private_key(context) != 1) {
    fail(Fault::kUsage, "{} does not go with {}: {}", key_path(folder, own_id).string(),
         certificate_path(folder, own_id).string(), last_openssl_error());
  }
}

TlsIdentity::~TlsIdentity() = default;

std::unique_ptr<Channel> TlsIdentity::secure(std::unique_ptr<Wire> wire, Side side, size_t peer_id,
                                             Clock::time_point deadline) const {
  auto channel = std::make_unique<TlsChannel>(std::move(wire), state_->context.get());
  channel->shake_hands(side, state_->certificates.at(peer_id).get(), deadline);
  return channel;
}

}  // namespace reprise::net
