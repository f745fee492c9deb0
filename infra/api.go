package infra

import (
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2integrations"
	"github.com/aws/jsii-runtime-go"
)

// accessLogFormat leaves out the path, which holds conversation ids. The
// integration's request id is the one in the function's own lines.
const accessLogFormat = `{"time":"$context.requestTime","gateway_request_id":"$context.requestId",` +
	`"request_id":"$context.integration.requestId","ip":"$context.identity.sourceIp",` +
	`"method":"$context.httpMethod","route":"$context.routeKey","status":"$context.status",` +
	`"ms":"$context.responseLatency","error":"$context.error.responseType"}`

// addAPI leaves CORS to the functions, which answer as the embedded server does.
func (a *Attache) addAPI() {
	a.API = awsapigatewayv2.NewHttpApi(a.scope, new("Api"), &awsapigatewayv2.HttpApiProps{
		ApiName:            new(a.name()),
		DefaultIntegration: awsapigatewayv2integrations.NewHttpLambdaIntegration(new("Upload"), a.Upload, nil),
	})
	a.API.AddRoutes(&awsapigatewayv2.AddRoutesOptions{
		Methods:     &[]awsapigatewayv2.HttpMethod{awsapigatewayv2.HttpMethod_POST},
		Path:        new("/v1/expand"),
		Integration: awsapigatewayv2integrations.NewHttpLambdaIntegration(new("Expand"), a.Expand, nil),
	})
	excuse(a.API, "APIG4", "The functions check the API key or browser token of every call. "+
		"An authorizer would run the same check in one more invocation.")

	stage := a.API.DefaultStage().Node().DefaultChild().(awsapigatewayv2.CfnStage)
	stage.SetDefaultRouteSettings(&awsapigatewayv2.CfnStage_RouteSettingsProperty{
		ThrottlingRateLimit:  jsii.Number(a.props.RequestsPerSecond),
		ThrottlingBurstLimit: jsii.Number(2 * a.props.RequestsPerSecond),
	})
	stage.SetAccessLogSettings(&awsapigatewayv2.CfnStage_AccessLogSettingsProperty{
		DestinationArn: a.newLogGroup("AccessLogs").LogGroupArn(),
		Format:         new(accessLogFormat),
	})
}
