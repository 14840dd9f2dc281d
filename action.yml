name: Reprise
description: Compares a pull request with its base in time, memory, bytes and rounds
inputs:
  experiments:
    description: Experiment files or paper folders, split and quoted as in a shell
    default: ""
  base:
    description: The commit to compare with
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  arguments:
    description: Further options of `reprise regress`, such as --minutes 5 --threshold 15%
    default: ""
  token:
    description: For the comment. With an empty one there is only the job's summary
    default: ${{ github.token }}
outputs:
  status:
    description: The exit status of `reprise regress`
    value: ${{ steps.measure.outputs.status }}
  folder:
    description: Where both runs and the table are
    value: ${{ steps.measure.outputs.folder }}

runs:
  using: composite
  steps:
    - name: Refuse pull_request_target, which would run a stranger's code beside secrets
      if: ${{ github.event_name == 'pull_request_target' }}
      shell: bash
      run: |
        echo '::error::Reprise builds and runs the pull request. Use the event pull_request.'
        exit 2
    - name: Allow user namespaces, which a hosted runner restricts as Ubuntu does
      if: ${{ runner.environment == 'github-hosted' && !job.container.id }}
      shell: bash
      run: sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
    - name: Keep the compiler's work
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/reprise-ccache
        key: reprise-${{ runner.arch }}-${{ github.job }}-${{ github.sha }}
        restore-keys: reprise-${{ runner.arch }}-
    - name: Install Reprise
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CCACHE_DIR: ${{ runner.temp }}/reprise-ccache
      run: sh scripts/system-packages.sh run build cache && make setup
    # What builds and runs here is the pull request's, so this step has no token.
    - name: Compare with the base
      id: measure
      shell: bash
      env:
        CCACHE_DIR: ${{ runner.temp }}/reprise-ccache
        REPRISE_EXPERIMENTS: ${{ inputs.experiments }}
        REPRISE_ARGUMENTS: ${{ inputs.arguments }}
        REPRISE_BASE: ${{ inputs.base }}
      run: '"$GITHUB_ACTION_PATH/.venv/bin/python" -I "$GITHUB_ACTION_PATH/scripts/action.py" measure'
    - name: Keep one comment up to date
      if: ${{ !cancelled() && steps.measure.outputs.folder }}
      shell: bash
      env:
        REPRISE_EXPERIMENTS: ${{ inputs.experiments }}
        REPRISE_ARGUMENTS: ${{ inputs.arguments }}
        REPRISE_FOLDER: ${{ steps.measure.outputs.folder }}
        REPRISE_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/.venv/bin/python" -I "$GITHUB_ACTION_PATH/scripts/action.py" comment'
