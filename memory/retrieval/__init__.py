"""The stages of a recall, from candidates to the evidence gate."""
