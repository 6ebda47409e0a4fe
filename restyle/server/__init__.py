"""The HTTP service: one model, batched requests, and releases picked up while it runs.

- running.py listens, and app.py has the routes. access.py checks the token and the host.
- request_body.py reads a request, schemas.py describes the JSON, and redaction.py keeps training text out.
- examples.py has the route that saves into a style file.
- live.py reloads the model, batching.py queues requests, and model_calls.py calls the model.
- assets.py serves the files in web/, and pages.py has the model's pages, with a sample request.
- abbreviations.py tells the page where the model's language ends no sentence.
- review.py is an app of its own, on which a person gives verdicts.

It imports nothing that only training needs.
"""
