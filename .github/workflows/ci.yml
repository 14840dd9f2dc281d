name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  # Only Debian 12 has instruction counts in results/baseline. Elsewhere the gate checks traffic.
  test:
    strategy:
      fail-fast: false
      matrix:
        image: ["debian:12", "debian:13", "ubuntu:24.04", "fedora:latest"]
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      image: ${{ matrix.image }}
      # Network namespaces need these. The tests end processes, which need an init to reap them.
      options: --init --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined
    env:
      CCACHE_DIR: /tmp/ccache
      CCACHE_MAXSIZE: 500M
    steps:
      - name: Install git and make
        if: ${{ !startsWith(matrix.image, 'fedora') }}
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - name: Install git and make, and what Fedora's image leaves out
        if: ${{ startsWith(matrix.image, 'fedora') }}
        run: dnf install -y git make tar util-linux
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install the packages, with the line that set-up prints
        if: ${{ startsWith(matrix.image, 'fedora') }}
        run: make test-packages 2>&1 | sed -n 's/^ *sudo dnf install//p' | xargs dnf install -y
      - uses: actions/cache@v4
        with:
          path: /tmp/ccache
          key: ccache-${{ matrix.image }}-${{ github.sha }}
          restore-keys: ccache-${{ matrix.image }}-
      - name: Test, and on the schedule also what is slow
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          ${{ github.event_name == 'schedule' && 'make test-all' || '.ci/run' }}

  regress:
    # The first push of a branch has nothing before it.
    if: ${{ github.event_name != 'schedule' && !github.event.created }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
        id: reprise
      - name: Write the report
        if: ${{ !cancelled() && contains(fromJSON('["0", "1", "3", "4"]'), steps.reprise.outputs.status) }}
        env:
          RUNS: ${{ steps.reprise.outputs.folder }}
        # Status 1 is a failed case, which may be the base's. The step above judges that.
        run: .venv/bin/reprise report "$RUNS/base" "$RUNS/new" --out "$RUNS/side-by-side" || [ $? -eq 1 ]
      - name: Keep the report
        if: ${{ !cancelled() && steps.reprise.outputs.folder }}
        uses: actions/upload-artifact@v4
        with:
          name: regression-report
          path: ${{ steps.reprise.outputs.folder }}
