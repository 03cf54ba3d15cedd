"""The stages of a recall, from candidates to the evidence gate. `pipeline` runs them in this order:

search, cards, fusion, excerpts, rerank, signals, support, scoring, currency, cut, gate.
"""
