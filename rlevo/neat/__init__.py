"""NEAT (Stanley and Miikkulainen, 2002), with genomes in arrays. It knows no domain."""
