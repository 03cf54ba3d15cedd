FROM python:3.11-slim AS build
COPY . /src
RUN python -m venv /opt/memloupe && /opt/memloupe/bin/pip install --no-cache-dir "/src[postgres]"

FROM python:3.11-slim
COPY --from=build /opt/memloupe /opt/memloupe
# A new volume takes its owner from these folders.
RUN useradd --create-home --uid 1000 memloupe && install --directory --owner memloupe /data /models
USER memloupe
WORKDIR /home/memloupe
ENV PATH=/opt/memloupe/bin:$PATH \
    MEMLOUPE_DATA_DIR=/data \
    XDG_CACHE_HOME=/models
VOLUME ["/data", "/models"]
EXPOSE 8501
HEALTHCHECK --start-period=60s --timeout=40s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/api/v1/health')"]
ENTRYPOINT ["memloupe"]
# On this address it refuses to start without MEMLOUPE_SECRET.
CMD ["--host", "0.0.0.0"]
