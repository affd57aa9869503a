# `python -m export serving` copies this beside the models. Run `docker compose up` there.
services:
  serving:
    image: tensorflow/serving:latest
    command:
      - --model_config_file=/serving/models.config
      - --model_config_file_poll_wait_seconds=10
      - --enable_batching=true
      - --batching_parameters_file=/serving/batching.config
    # TF Serving has no authentication, so it listens on this machine alone.
    ports:
      - 127.0.0.1:8500:8500
      - 127.0.0.1:8501:8501
    volumes:
      - .:/serving:ro
    restart: unless-stopped
