"""One module a training method. Each offers `train(corpus, settings) -> WordVectors`."""
