# Serves a model from `restyle export`, on the CPU. docs/sharing.md has the commands.
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/restyle
RUN /opt/restyle/bin/pip install --no-cache-dir "torch==2.13.0+cpu" --index-url https://download.pytorch.org/whl/cpu
COPY . /source
RUN /opt/restyle/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim-bookworm
COPY --from=build /opt/restyle /opt/restyle
RUN useradd --create-home restyle
USER restyle
WORKDIR /home/restyle
EXPOSE 8000
# On this address the server refuses to start without RESTYLE_TOKEN.
ENTRYPOINT ["/opt/restyle/bin/restyle", "serve", "--host", "0.0.0.0"]
CMD ["--model", "/model"]
