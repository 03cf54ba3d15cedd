"""Reading what people say: the readers of a message, and the rules that they and a recall share."""
