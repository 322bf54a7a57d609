# Build from the project's root: docker build --file deploy/Dockerfile --tag allfours .
FROM python:3.13-slim AS build
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/allfours && /opt/allfours/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/allfours/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 allfours && install --directory --owner allfours --group allfours --mode 700 /data
COPY --from=build /opt/allfours /opt/allfours
ENV PATH=/opt/allfours/bin:$PATH ALLFOURS_DATA_DIR=/data PYTHONUNBUFFERED=1
USER allfours
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["allfours"]
CMD ["serve", "--host", "0.0.0.0"]
