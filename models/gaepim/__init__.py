"""GAEPIM: papers ranked by graph autoencoders on the paper-organization-venue network."""
