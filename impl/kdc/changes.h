// What an enrolment asks of the servers besides new passwords, and whether they allow it.
//
// Any one operator can start a client. So a krbtgt key that is already stored is exported or
// replaced only if each of the three servers has its own operator's consent.
#pragma once

#include "kdc/database.h"

namespace reprise::kdc {

struct Changes {
  bool exports_realm_key = false;
  bool sets_realm_key = false;
  std::vector<std::string> removed;  // from each role's own command line
  bool makes_realm = false;          // the servers say this
};

// Both throw the same usage error if the servers refuse, before any share is sent or changed.
Changes propose(net::Mesh& mesh, Changes changes);
Changes consider_proposal(net::Mesh& mesh, const Database& database,
                          const std::vector<std::string>& removed, bool consents);

}  // namespace reprise::kdc
