// Arithmetic circuits on two parties' inputs, and their text format (docs/leviosa.md).
//
// A circuit is public. read_circuit() gives one in layers, and evaluation.h runs it.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "leviosa/algebra/field.h"

namespace reprise::leviosa {

// Value 0 is the constant 1. Every other is an input, or made by a gate from earlier ones.
struct ArithmeticCircuit {
  using Value = size_t;

  struct Sum {
    Value out;
    Value left;
    Element left_factor;
    Value right;
    Element right_factor;
  };
  struct Product {
    Value out;
    Value left;
    Value right;
  };
  // The products of one multiplicative depth, and then the sums that need them.
  struct Layer {
    std::vector<Product> products;
    std::vector<Sum> sums;
  };

  size_t values = 1;
  std::array<std::vector<Value>, 2> inputs;   // by party
  std::array<std::vector<Value>, 2> outputs;  // by recipient
  std::vector<Layer> layers{1};

  size_t products() const;
  std::string fingerprint() const;
};

// Refuses a malformed one with its file, line and cause.
ArithmeticCircuit read_circuit(const std::filesystem::path& path, const Field& field);

// A decimal number below p, with an optional minus sign.
std::optional<Element> parse_element(std::string_view text, const Field& field);

}  // namespace reprise::leviosa
