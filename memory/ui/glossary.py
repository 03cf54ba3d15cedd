"""The dashboard's own words, each explained in a sentence or two."""

TERMS = {
    "Tier": "A memory's tier sets how long it is kept: short for hours, work for days, long for months.",
    "GC": "Garbage collection. It moves expired memories to the trash, and puts important ones on cards.",
    "Card": "A summary that quotes its sources. It counts as a memory.",
    "Pin": "A pinned memory never expires.",
    "Promotion": "A memory that answers keep citing is offered a place in the long tier.",
    "Evidence": "The memories that a search hands over, to answer from.",
    "Support": "How surely one memory answers the question, from 0 to 100%.",
    "Gate": "The last check before a reply. It answers only if the best evidence has enough support.",
    "k": "The most memories that a search gives as evidence.",
    "Trace": "The record of one search: each memory that it found, and what became of it.",
    "Watched": "Another tool's retriever. Its searches are logged here, but its records are not memories.",
    "Check": "A saved question, with what its answer must be.",
    "Stance": "How it was meant. What is supposed, reported or asked is never taken as your own fact.",
    "Superseded": "Replaced by a newer memory, and kept as that one's history.",
    "Store gate": "The check before a write. It refuses filler and scraps.",
    "Policy": "The rules of a workspace, such as lifetimes, weights and limits.",
    "Tenant": "A customer or a team. Each has its own users, and sees nothing of another tenant's.",
}
