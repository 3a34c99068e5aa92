#!/bin/bash
# Runs one shard of a study in each task of a job array:
#
#   sbatch --wait study.sbatch study.toml results
#   sortie merge results --out results/all
#
# If tasks were killed or ran out of time, submit them again, as with `sbatch --array=2,7 …`. Each
# goes on where it stopped.
#SBATCH --job-name=sortie
#SBATCH --array=0-15
#SBATCH --cpus-per-task=4
#SBATCH --time=08:00:00

exec sortie run "$1" --out "$2" --shard auto --threads "$SLURM_CPUS_PER_TASK"
