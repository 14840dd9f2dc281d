// Makes a party program of a list of tasks:
//
//   int main(int argc, char** argv) { return reprise::run_tasks(argc, argv, {sum_task()}); }
//
// It keeps the whole of docs/party-contract.md: the command line, TLS, link emulation, records, and
// the task net.probe.
#pragma once

#include <string>
#include <vector>

#include "task/task.h"

namespace reprise {

// Gives the exit status. Roles refuse a peer with another `build_id`. The default is a hash of the
// program's file, so a program that runs on several architectures needs one of its own.
int run_tasks(int argc, char** argv, std::vector<Task> tasks, const std::string& build_id = {});

// Runs every role of a task on a thread of this process, and gives their records in order of id.
std::vector<Record> run_locally(const Task& task, GivenOptions given = {});

}  // namespace reprise
