# make reproduce [PROFILE=smoke|quick|reference|paper] [ONLY=araki,hss]
#                [ON=local|netns|aws|INVENTORY] [OUT=DIR] [ARGS='--pack']
#                   set up, run the experiments and write the report
# make docker [PROFILE=...] [ONLY=...] [OUT=DIR] [DOCKER=podman]
#                   the same in a container with no network
# make check [ONLY=araki]
#                   the linters, the build, and the tests of what changed or of the named layers
# make test         set up, then run the linters, the tests and the gate
# make test-all     the same, and what is slow: aarch64, large samples, sanitizers on everything
# make test-infra   test clusters on QEMU guests, Docker and Terraform; needs root and micromamba
# make baseline     accept the present bytes, rounds and instruction counts in results/baseline
# make gate         check them against it
# make setup        system packages, .venv and reprise-party; leaves .venv/bin/reprise
# make lint         ruff, mypy, vermin, ansible-lint, clang-format and clang-tidy
# make fuzz [TARGET=bristol] [SECONDS=600]
#                   run libFuzzer on each parser, and on each paper's messages
# make figures      rewrite the figures of the README and the manual from results/
# make format       rewrite the sources as the formatters want them
# make lock         update requirements/*.txt from pyproject.toml; needs uv
# make clean        remove .venv and build/; results/ stays

PYTHON ?= python3
# These common names count only on make's command line, not in the environment.
PROFILE =
ONLY =
ON =
OUT =
ARGS =
DOCKER = docker

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
LOCK := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes \
	--custom-compile-command 'make lock'
PROJECT := pyproject.toml requirements/build.in
CROSS := $(and $(filter x86_64,$(shell uname -m)),$(shell command -v apt-get),cross)
CXX_SOURCES = $(shell find impl tests examples -name build -prune -o -name '*.cc' -print -o \
	-name '*.h' -print)
CTEST = ctest --output-on-failure --no-tests=error --parallel $(shell nproc) --test-dir
PYTEST := $(BIN)/pytest --numprocesses auto
PAPER_TESTS := $(addprefix tests/,araki gmpfhe hss kdc leviosa threshold)

# A set-up keeps the Python and the compiler that it was made with.
HAS_VENV := $(findstring |$(CURDIR)|,|$(shell cat .venv/checkout 2>/dev/null)|)
ifeq ($(origin CXX),default)
export CXX := $(or $(shell sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' \
	build/release/CMakeCache.txt 2>/dev/null),c++)
endif
PACKAGES = PYTHON=$(call quote,$(if $(HAS_VENV),$(BIN)/python,$(PYTHON))) \
	sh scripts/system-packages.sh

comma := ,
quote = '$(subst ','\'',$1)'
option = $(if $2,--$1 $(call quote,$2))
SELECTION = $(strip $(foreach name,$(subst $(comma), ,$(ONLY)),$(call quote,$(name))) \
	$(call option,profile,$(PROFILE)) $(ARGS))
# Configures build/$1 with the arguments $2, unless that has been done.
configure = test -f build/$1/build.ninja || cmake -S . -B build/$1 -G Ninja $2

.PHONY: help reproduce docker check test test-all test-infra baseline gate fuzz setup format lock \
	figures clean lint lint-python lint-ansible lint-format lint-cxx lint-alone test-cxx test-python \
	test-sanitize test-sanitize-all test-aarch64 test-large packages test-packages gate-packages \
	infra-packages program test-build test-start sanitize-build
ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif
.DELETE_ON_ERROR:

help:
	@sed -n '/^$$/q; s/^# //p' Makefile

reproduce: setup
	$(BIN)/reprise run $(SELECTION) $(call option,on,$(ON)) $(call option,out,$(OUT))

docker:
	@DOCKER=$(call quote,$(DOCKER)) sh scripts/docker.sh $(call quote,$(OUT)) $(SELECTION)

check: test-packages .venv/test-installed
	@$(BIN)/python scripts/check.py $(foreach name,$(subst $(comma), ,$(ONLY)),$(call quote,$(name)))

# `make check` looks for what has changed since the start of the last test or check that passed.
test: test-start lint-cxx test-cxx test-python test-sanitize gate
	@mv build/testing build/passed

# Installing and linting keep only one core busy, so the compiler starts beside them.
test-start: test-packages .venv/checkout
	@mkdir -p build && touch build/testing
	@$(MAKE) --no-print-directory --jobs SIDE_BY_SIDE=yes program lint-format lint-python lint-ansible

test-all: test lint-alone test-large test-sanitize-all test-aarch64

# Set-up

packages:
	@$(PACKAGES) run build $(filter netns,$(ON))

test-packages:
	@$(PACKAGES) run build netns gate test

# A venv and a CMake build hold absolute paths, so a moved or copied checkout starts afresh.
ifndef HAS_VENV
.PHONY: .venv/checkout
endif
.venv/checkout: | packages
	@if [ -f $@ ]; then rm -rf build; fi
	$(PYTHON) -m venv --clear .venv
	@echo $(call quote,$(CURDIR)) > $@

.venv/run-installed: requirements/run.txt pyproject.toml .venv/checkout
	$(PIP) --require-hashes -r requirements/run.txt
	$(PIP) --no-deps --no-build-isolation --editable .
	@touch $@

.venv/test-installed: requirements/test.txt .venv/run-installed | test-packages
	$(PIP) --require-hashes -r requirements/test.txt
	@touch $@

program: packages .venv/checkout
	@$(call configure,release,-DREPRISE_TESTS=OFF)
	@cmake --build build/release --target reprise-party reprise-switch

setup: .venv/run-installed program
	@$(BIN)/python -m compileall -qq harness analysis || true # only so that `reprise` starts sooner
	@cmake --install build/release --prefix .venv --component program > /dev/null
	@# A build's first `reprise list` plans every case, and the later ones remember its estimates.
	@test .venv/listed -nt build/release/bin/reprise-party || \
		{ $(BIN)/reprise list > /dev/null 2>&1; touch .venv/listed; }

test-build: test-packages .venv/test-installed setup
	@grep -qx 'REPRISE_TESTS:BOOL=ON' build/release/CMakeCache.txt || \
		cmake -S . -B build/release -DREPRISE_TESTS=ON
	@cmake --build build/release --target tests

# Like every other library that is not ours, SEAL is the plain one.
sanitize-build: test-build
	@$(call configure,sanitize,-DREPRISE_SANITIZE=ON -DSEAL_ROOT=$(call quote,$(CURDIR)/build/release/seal))
	@cmake --build build/sanitize --target sanitized-tests

# Checks

lint: lint-format lint-python lint-ansible lint-cxx

# vermin finds what the Python 3.9 of a cluster's host would lack.
lint-python: test-packages .venv/test-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/vermin --target=3.9- --violations --no-tips harness/reprise/runner infra/ansible

lint-ansible: .venv/ansible-linted
.venv/ansible-linted: requirements/test.txt $(wildcard $(shell find infra/ansible 2>/dev/null)) \
		| .venv/test-installed
	cd infra/ansible && PATH=$(call quote,$(CURDIR)/$(BIN)):"$$PATH" LC_ALL=C.UTF-8 \
		ansible-lint --offline --strict < /dev/null
	@touch $@

lint-format: .venv/test-installed
	@echo clang-format --dry-run; $(BIN)/clang-format --dry-run --Werror $(CXX_SOURCES)

lint-cxx: test-build
	cmake --build build/release --target tidy -- -k 0

lint-alone: test-build
	cmake --build build/release --target tidy-alone -- -k 0

test-cxx: test-build
	$(CTEST) build/release

# This includes the smoke profile, run locally and with ON=netns.
test-python: test-build
	$(PYTEST)

test-large: test-build
	REPRISE_LARGE_SAMPLES=1 $(CTEST) build/release
	$(PYTEST) -m large

test-sanitize: sanitize-build
	$(CTEST) build/sanitize --label-regex sanitize
	$(PYTEST) --sanitized -m parsers

test-sanitize-all: test-sanitize
	@cmake --build build/sanitize --target tests
	$(CTEST) build/sanitize --label-exclude sanitize
	$(PYTEST) --sanitized -m 'not parsers and not large and not aarch64' $(PAPER_TESTS)
	REPRISE_PARTY=build/sanitize/bin/reprise-party $(BIN)/reprise baseline

test-aarch64: test-build
ifdef CROSS
	@$(PACKAGES) cross
	@if sh scripts/unpack-foreign-packages.sh build/aarch64/packages; then set -e; \
		$(call configure,aarch64,-DREPRISE_TESTS=ON --toolchain cmake/aarch64.cmake); \
		cmake --build build/aarch64 --target tests; \
		$(CTEST) build/aarch64; \
		$(BIN)/pytest -m aarch64; \
	else echo 'Skipping the aarch64 cross-check: apt could not fetch the arm64 libraries.'; fi
else
	@echo 'Skipping the aarch64 cross-check, which needs an x86-64 host with apt.'
endif

build/infra/terraform/installed:
	@command -v micromamba > /dev/null || { echo 'make test-infra needs micromamba' >&2; exit 2; }
	micromamba create --yes --quiet --prefix $(call quote,$(CURDIR)/$(@D)) --override-channels \
		--channel conda-forge terraform 'terraform-provider-aws=6' docker-compose
	@touch $@

build/infra/moto/installed: requirements/moto.txt
	$(PYTHON) -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --require-hashes -r $<
	@touch $@

infra-packages:
	@$(PACKAGES) infra $(if $(shell PATH=$$PATH:/usr/sbin command -v dockerd),,engine)

# Debian 13 has what AWS's image adds to it. Debian 11 is older than any controller.
build/infra/trixie/disk.img: GUEST_PACKAGES = cloud-init unattended-upgrades iproute2
build/infra/%/disk.img: $(wildcard tests/infra/guest/*) | infra-packages
	sh tests/infra/guest/build.sh $* $(@D) $(GUEST_PACKAGES)

test-infra: .venv/test-installed setup infra-packages build/infra/terraform/installed \
		build/infra/moto/installed build/infra/trixie/disk.img build/infra/bullseye/disk.img
	$(BIN)/pytest -m infra tests/infra

BASELINE := $(BIN)/reprise baseline --kernels benchmarks/kernels

gate-packages:
	@$(PACKAGES) gate

gate: setup gate-packages
	$(BASELINE)

.venv/fuzz-installed: requirements/fuzz.txt .venv/run-installed
	$(PIP) --require-hashes -r $<
	@touch $@

# The targets of tests/fuzz/parsers.py. Any other is one of impl/fuzz.
PYTHON_FUZZERS := experiments papers links settings output

fuzz: SECONDS = 600
fuzz: TARGET = all
fuzz: test-packages .venv/fuzz-installed
	@$(PACKAGES) fuzz
	@export CC=clang CXX=clang++; $(call configure,fuzz,-DREPRISE_SANITIZE=ON -DREPRISE_FUZZ=ON)
	$(if $(filter $(TARGET),$(PYTHON_FUZZERS)),,\
		FUZZ_SECONDS=$(SECONDS) cmake --build build/fuzz --target run-fuzz-$(TARGET))
	cd build/fuzz && for name in $(filter $(TARGET:all=%),$(PYTHON_FUZZERS)); do \
		../../$(BIN)/python ../../tests/fuzz/parsers.py $$name -max_total_time=$(SECONDS) \
			-timeout=30 -verbosity=0 -print_final_stats=1 || exit; done

# Upkeep

baseline: setup gate-packages
	$(BASELINE) --update

figures: .venv/run-installed
	$(BIN)/python scripts/headlines.py

format: .venv/test-installed
	$(BIN)/ruff check --quiet --fix-only
	$(BIN)/ruff format --quiet
	@$(BIN)/clang-format -i $(CXX_SOURCES)

lock:
	$(LOCK) $(PROJECT) --extra test -o requirements/test.txt
	$(LOCK) $(PROJECT) --constraint requirements/test.txt -o requirements/run.txt
	$(LOCK) requirements/moto.in -o requirements/moto.txt
	$(LOCK) requirements/fuzz.in -o requirements/fuzz.txt

clean:
	rm -rf .venv build
