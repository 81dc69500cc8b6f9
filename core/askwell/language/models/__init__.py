"""The pretrained neural models: downloading, converting and running them."""
