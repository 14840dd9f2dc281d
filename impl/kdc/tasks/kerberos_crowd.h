// Kerberos clients and a ticket-granting server, for a benchmark. Their cryptography is libkrb5's.
#pragma once

#include "kdc/protocol.h"

namespace reprise::kdc {

std::unique_ptr<Crowd> make_kerberos_crowd(const Enrolment& enrolment, Isa isa);

}  // namespace reprise::kdc
