name: codeweft blast
description: Comment on a pull request with what it breaks and reaches, and the tests to run.
inputs:
  base:
    description: The revision to compare from. The checkout needs its history.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: Fail if a site is `broken`, or `possible` too. By default it never fails on them.
    default: ""
  token:
    description: A token that may write to pull requests. If empty, no comment is posted.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    # Python runs isolated, so that it imports nothing from the pull request's files.
    - name: Install codeweft
      shell: bash
      run: |
        python3 -I -m venv "$RUNNER_TEMP/codeweft"
        "$RUNNER_TEMP/codeweft/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Check the change
      shell: bash
      env:
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: |
        "$RUNNER_TEMP/codeweft/bin/python" -I "$GITHUB_ACTION_PATH/integrations/github/blast.py"
