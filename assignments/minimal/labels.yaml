# The verdicts that `grade verify` expects. An item that is not named must pass.
# Model-written samples, model-labelled.
s001: {}
s002: {variance: divided-by-n, moving_average: last-window-missing}
s003: {variance: pasted, standardise: wrong}
