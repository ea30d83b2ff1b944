"""`formbot serve`: which spreadsheets to visit, and when. What a visit does is the pipeline's business."""
