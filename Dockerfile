# docs/instructor/gradescope.md describes both images. They contain the rubric and its secret, so keep them private.
#   docker build -t numgrade --target grader .                      grades a mounted class
#   docker build -t numgrade --target grader-octave .               also grades MATLAB submissions
#   docker build -t autograder --build-arg RUBRIC=rubric.yaml .     is Gradescope's
ARG BASE=gradescope/autograder-base:ubuntu-22.04

FROM python:3.15-slim AS grader
RUN apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends libseccomp2
COPY . /project
WORKDIR /project
RUN python3 -m venv /opt/numgrade && /opt/numgrade/bin/pip install --quiet --constraint autograder/platforms/gradescope/pins.txt '.[course]'
ENV PATH=/opt/numgrade/bin:$PATH

FROM grader AS grader-octave
RUN apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends octave

FROM grader AS upload
ARG RUBRIC=rubric.yaml
RUN grade gradescope --rubric "$RUBRIC" --out /autograder.zip && python3 -m zipfile -e /autograder.zip /source

# What Gradescope does with the zip. Its harness needs the base image's CMD and ENTRYPOINT as they are.
FROM ${BASE}
COPY --from=upload /source /autograder/source
RUN bash /autograder/source/setup.sh && install /autograder/source/run_autograder /autograder/run_autograder
