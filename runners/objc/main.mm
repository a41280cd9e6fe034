#import "Runner.h"

// Takes the file of jobs and the file for the results.
int main(int count, char **arguments) {
  if (count != 3) return 2;
  runner::run_jobs(arguments[1], arguments[2]);
  return 0;
}
