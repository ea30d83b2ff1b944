# From the top of the repository: docker build -f deploy/Dockerfile -t formbot .
FROM python:3.12-slim AS build
WORKDIR /source
# By name, so that no key or class file in the checkout can get into the image.
COPY pyproject.toml README.md ./
COPY formbot formbot
RUN python -m venv /opt/formbot && /opt/formbot/bin/pip install --no-cache-dir .

FROM python:3.12-slim
COPY --from=build /opt/formbot /opt/formbot
ENV PATH=/opt/formbot/bin:$PATH \
    FORMBOT_CREDENTIALS=/run/secrets/formbot.json \
    FORMBOT_HEALTH_FILE=/tmp/formbot-health.json
RUN useradd --uid 10001 --no-create-home formbot
USER 10001
HEALTHCHECK --interval=1m --timeout=20s --start-period=1m CMD ["formbot", "serve", "--health"]
ENTRYPOINT ["formbot", "serve"]
