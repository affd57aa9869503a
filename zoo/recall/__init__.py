"""`Model`, and its signatures run here or on a server. It needs no Keras and no TFP."""
