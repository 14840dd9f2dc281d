#include "fuzz/fuzz.h"
#include "kdc/tasks/password_file.h"

void reprise::fuzz::parse(Bytes input) { kdc::read_accounts(file_of(input), "EXAMPLE.ORG"); }
