"""The pretrained text model that GAEPIM and Phocus share."""
