# `python -m export serving` copies this beside the models. Run `docker compose up` there.
services:
  serving:
    # The oldest TensorFlow that memory-zoo supports, whose loader its tests run.
    image: tensorflow/serving:2.20.0
    command:
      - --model_config_file=/serving/models.config
      - --model_config_file_poll_wait_seconds=10
      # As long as zoo.connect waits.
      - --rest_api_timeout_in_ms=60000
      - --enable_batching=true
      - --batching_parameters_file=/serving/batching.config
    # TF Serving has no authentication, so it listens on this machine alone.
    ports:
      - 127.0.0.1:8500:8500
      - 127.0.0.1:8501:8501
    volumes:
      - .:/serving:ro
    restart: unless-stopped
