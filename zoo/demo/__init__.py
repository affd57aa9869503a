"""`zoo demo`: a page on this machine, in which one trace fades under a slider."""

PORT = 8966
