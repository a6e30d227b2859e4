# One image for the workers, the app and the commands of compose.yaml. It holds nothing under the Elastic licence.
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ffmpeg tesseract-ocr tesseract-ocr-spa \
    && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu

COPY . /src
# The one pin that is LangGraph's server's, and that Aegra cannot live with.
RUN grep -v '^sse-starlette==' /src/constraints.txt > /src/pins.txt \
    && pip install --no-cache-dir --constraint /src/pins.txt '/src[cluster,postgres,llamaparse]'

RUN useradd --create-home legajo && install --directory --owner legajo /data
USER legajo
WORKDIR /data
ENV LEGAJO_WORKSPACE=/data/workspace LEGAJO_CACHE=/data/cache HF_HOME=/data/models

ENTRYPOINT ["legajo"]
CMD ["serve", "--host", "0.0.0.0"]
