// A network's weights in a safetensors file. A whole one is too long to mutate well, so an input is
// read as it is, and then as the header of a file whose weights are all zero.
#include "fuzz/fuzz.h"
#include "gmpfhe/tasks/cnn/model_file.h"

void reprise::fuzz::parse(Bytes input) {
  attempt([&] { gmpfhe::cnn::read_model(file_of(input)); });
  constexpr size_t kWeightBytes = 219'388;  // as in seeds/models/header.json
  const std::array<uint64_t, 1> length = {input.size()};
  std::string file(bytes_of(length).begin(), bytes_of(length).end());
  file.append(input.begin(), input.end()).append(kWeightBytes, '\0');
  gmpfhe::cnn::read_model(file_of(bytes_of(file)));
}
