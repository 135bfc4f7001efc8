# Reviews the design documents that a pull request changes. Save it in .github/workflows/.
# docs/run-in-ci.md says what to set, and what each kind of pull request gets.
name: Design review

on: pull_request

permissions: {}

concurrency:
  group: design-review-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  # The folder, or the one file, that holds your designs.
  DESIGNS: docs/designs

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: read
      security-events: write # To upload the SARIF.
      actions: read # The upload needs this too in a private repository.
    steps:
      # Nothing that is checked out is run, and no setting is read from it.
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: See whether there is anything to review
        id: look
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          IS_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
        run: |
          # A design that was deleted leaves nothing to read.
          changed=$(git diff --name-only --diff-filter=d "$BASE...HEAD" -- "$DESIGNS")
          if [ -z "$changed" ]; then
            echo "No design was added or changed." >>"$GITHUB_STEP_SUMMARY"
          elif [ "$IS_FORK" = true ]; then
            notice="The designs were not reviewed, because a fork's pull request gets no API key."
            echo "::warning::$notice"
            echo "$notice" >>"$GITHUB_STEP_SUMMARY"
          else
            echo "review=true" >>"$GITHUB_OUTPUT"
          fi

      - name: Install DraftHouse
        if: steps.look.outputs.review == 'true'
        env:
          SOURCE: ${{ vars.DRAFTHOUSE_SOURCE }}
        run: pipx install "${SOURCE:?Set the variable DRAFTHOUSE_SOURCE to git+URL@COMMIT}"

      - name: Review
        id: review
        if: steps.look.outputs.review == 'true'
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          log="$RUNNER_TEMP/review.log"
          status=0
          drafthouse review --pr "$NUMBER" "$DESIGNS" --headless \
            --reviewer anthropic --fail-on high --budget 2 >"$log" 2>&1 || status=$?

          # The log quotes the pull request and the model, so the runner must take no command from it.
          token=$(openssl rand -hex 16)
          echo "::stop-commands::$token"
          cat "$log"
          echo "::$token::"

          # Exit code 2 means that no review was made. That is a pass only if nothing needed one.
          if [ "$status" = 2 ]; then
            grep -Eq '^drafthouse: [^ ]+ changes no design document' "$log" || exit 2
            echo "No design was reviewed. The log says why." >>"$GITHUB_STEP_SUMMARY"
            exit 0
          fi

          drafthouse export last --format md >>"$GITHUB_STEP_SUMMARY"
          # GitHub ignores suppressions, and would open an alert for a point that was dismissed.
          drafthouse export last --format sarif --omit-suppressed >"$RUNNER_TEMP/review.sarif"
          # The upload of a review that broke off would close the alerts of the one before it.
          finished=$(jq '.runs[0].invocations[0].executionSuccessful' "$RUNNER_TEMP/review.sarif")
          echo "upload=$finished" >>"$GITHUB_OUTPUT"
          exit "$status"

      # Remove this step, and its two permissions, if the repository has no code scanning.
      - name: Show the points on their lines
        if: ${{ !cancelled() && steps.review.outputs.upload == 'true' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/review.sarif
          category: drafthouse
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
