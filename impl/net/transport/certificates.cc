#include "net/transport/certificates.h"

#include <openssl/pem.h>
#include <openssl/x509.h>

#include <list>

#include "core/bytes.h"
#include "core/error.h"
#include "core/files/output_file.h"
#include "core/openssl.h"

namespace reprise::net {
namespace {

namespace fs = std::filesystem;

Owned<X509, X509_free> self_signed(EVP_PKEY* key, size_t id) {
  constexpr long kDay = 24L * 60 * 60;
  Owned<X509, X509_free> certificate(X509_new());
  require_openssl(certificate != nullptr);
  X509* made = certificate.get();
  X509_NAME* name = X509_get_subject_name(made);
  const std::string common_name = fmt::format("reprise party {}", id);
  require_openssl(X509_set_version(made, X509_VERSION_3) == 1 &&
                  ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), id + 1) == 1 &&
                  X509_gmtime_adj(X509_getm_notBefore(made), -kDay) != nullptr &&
                  X509_gmtime_adj(X509_getm_notAfter(made), 3650 * kDay) != nullptr &&
                  X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, bytes_of(common_name).data(),
                                             -1, -1, 0) == 1 &&
                  X509_set_issuer_name(made, name) == 1 && X509_set_pubkey(made, key) == 1 &&
                  X509_sign(made, key, nullptr) > 0);
  return certificate;
}

template <class WritePem>
void write_pem(OutputFile& file, WritePem write) {
  const Owned<BIO, BIO_free> memory(BIO_new(BIO_s_secmem()));
  require_openssl(memory && write(memory.get()) == 1);
  char* text = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &text);
  file.write({text, static_cast<size_t>(size)});
}

}  // namespace

fs::path key_path(const fs::path& folder, size_t id) {
  return folder / fmt::format("party-{}.key", id);
}

fs::path certificate_path(const fs::path& folder, size_t id) {
  return folder / fmt::format("party-{}.crt", id);
}

void make_certificates(const fs::path& folder, size_t count, bool force) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail(Fault::kUsage, "cannot make the folder {}: {}", folder.string(), error.message());

  std::list<OutputFile> files;
  const auto add_file = [&](const fs::path& path, OutputFile::Access access) -> OutputFile& {
    if (!force && fs::exists(path, error)) {
      fail(Fault::kUsage, "{} exists; give --force to replace it", path.string());
    }
    return files.emplace_back(path, access);
  };
  for (size_t id = 0; id < count; ++id) {
    const Owned<EVP_PKEY, EVP_PKEY_free> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
    require_openssl(key != nullptr);
    write_pem(add_file(key_path(folder, id), OutputFile::Access::kOwnerOnly), [&](BIO* out) {
      return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
    });
    write_pem(add_file(certificate_path(folder, id), OutputFile::Access::kShared),
              [&](BIO* out) { return PEM_write_bio_X509(out, self_signed(key.get(), id).get()); });
  }
  for (OutputFile& file : files) file.commit();
}

}  // namespace reprise::net
