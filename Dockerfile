# CPU:   docker build -t unemp .
# CUDA:  docker build -t unemp:cuda --build-arg EXTRA=cuda .
# CUDA's libraries come as wheels from the lock, so both start from the same base: any image with
# glibc, Python 3.11 to 3.13 as python3, and its venv module.
ARG BASE=python:3.13-slim-bookworm

FROM ${BASE} AS build
ARG EXTRA=""
ENV UV_PROJECT_ENVIRONMENT=/opt/unemp UV_PYTHON=python3 UV_PYTHON_DOWNLOADS=never UV_NO_CACHE=1
RUN python3 -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv==0.14.0
WORKDIR /src
# The libraries first, so that a change of the code does not download them again.
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --quiet --locked --no-dev --no-install-project ${EXTRA:+"--extra=$EXTRA"}
COPY . .
RUN /opt/uv/bin/uv sync --quiet --locked --no-dev --no-editable ${EXTRA:+"--extra=$EXTRA"}

FROM ${BASE}
RUN useradd --uid 10001 --user-group --create-home unemp \
    && install -d -o unemp -g unemp /var/cache/unemp
COPY --from=build /opt/unemp /opt/unemp
ENV PATH=/opt/unemp/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    UNEMP_CACHE_DIR=/var/cache/unemp \
    MPLCONFIGDIR=/var/cache/unemp/matplotlib \
    DO_NOT_TRACK=1 \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false
USER 10001:10001
WORKDIR /home/unemp
# Compiled code, and the home folder, which holds the default store and Prefect's database.
VOLUME ["/var/cache/unemp", "/home/unemp"]
CMD ["unemp", "--help"]
