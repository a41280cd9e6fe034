namespace runner {

// Relative paths, here and in the jobs, start in the working folder.
void run_jobs(const char* job_file, const char* result_file);

}  // namespace runner
