// Written for the release. Never change it to make a test pass.

#import "VerifiedSDK.h"

VerifiedLoadOptions *everyOption(NSURL *folder) {
  VerifiedLoadOptions *options = [VerifiedNet defaultOptions];
  options.weights = VerifiedWeightsModeCached;
  options.cacheFolder = folder;
  options.cacheBudget = 1ULL << 32;
  options.heapFallbackLimit = 0;
  options.alignWeights = NO;
  options.checkSymbolicDimensions = YES;
  options.intraOpThreads = options.interOpThreads = 1;
  options.optimization = VerifiedOptimizationLevelAll;
  options.executionMode = VerifiedExecutionModeSequential;
  options.arena = options.memoryPattern = options.useExtensions = YES;
  options.logId = nil;
  options.logSeverity = VerifiedLogSeverityError;
  options.dimensions = @{@"batch" : @1};
  options.profile = @"trace";
  options.config = @{@"session.intra_op.allow_spinning" : @"0"};
  options.customOpLibraries = options.customOpFunctions = @[];
  options.providers = @[ [[VerifiedProvider coreMl] withOption:@"a" value:@"b"] ];
  options.providerPolicy = VerifiedProviderPolicyFallBack;
  options.onProgress = ^(VerifiedLoadStage stage, uint64_t done, uint64_t total) {
  };
  options.cancellation = [VerifiedCancellation new];
  return options;
}

BOOL halve(NSURL *url, float *values, NSError **error) {
  VerifiedNet *net = [[VerifiedNet alloc] initWithSource:[VerifiedModelSource url:url]
                                                 options:everyOption(nil)
                                                   error:error];
  if (net == nil) return (*error).code == VerifiedErrorCodeFileNotFound;
  VerifiedNetInputs *inputs = [VerifiedNetInputs new];
  inputs.x = [[VerifiedFloat32Tensor alloc] initWithValues:values
                                                     count:512
                                                     shape:@[ @1, @512 ]
                                                     error:error];
  VerifiedRunOptions *options = [VerifiedRunOptions new];
  options.tag = @"one";
  VerifiedNetOutputs *outputs = [net runWithInputs:inputs options:options error:error];
  [net close];
  return net.loadReport.route == VerifiedRouteInPlace && [outputs.y getValues:values
                                                                        count:512
                                                                        error:error];
}
