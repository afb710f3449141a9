AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: The Agent Constitution relay, which carries sealed messages between agents and their owner's phone.

Parameters:
  # `make deploy` sets these six.
  RelayKeyHash:
    Type: String
    Description: SHA-256 of the relay key, in hex. The key itself is not stored in AWS.
    AllowedPattern: "[0-9a-f]{64}"
  VapidPrivateKey:
    Type: String
    Description: Signs Web Push requests. A new one ends every subscription.
    AllowedPattern: "[A-Za-z0-9_-]{43}"
    NoEcho: true
  VapidPublicKey:
    Type: String
    Description: The public half of VapidPrivateKey.
    AllowedPattern: "[A-Za-z0-9_-]{87}"
  Apns:
    Type: String
    Description: Which SNS platform applications exist under the stack's name.
    AllowedValues: [none, production, sandbox, both]
    Default: none
  LowConcurrency:
    Type: String
    Description: Holds a waiting pull for 1 s at most, so that waits cannot take all of a small account's Lambdas.
    AllowedValues: ["true", "false"]
    Default: "false"
  Gateway:
    Type: String
    Description: What serves the API. LocalStack can pass on fewer binary answers.
    AllowedValues: [aws, localstack]
    Default: aws

  # The owner may set the rest.
  MaxWaitSeconds:
    Type: Number
    Description: The longest that a pull waits. With 0, clients poll.
    MinValue: 0
    MaxValue: 25
    Default: 25
  PushRate:
    Type: Number
    Description: Pushes a minute for each end of a channel.
    MinValue: 1
    MaxValue: 1000000
    Default: 300
  DailyBytes:
    Type: Number
    Description: Bytes a day for each end of a channel. Past it, only small messages pass.
    MinValue: 1
    MaxValue: 1000000000000
    Default: 536870912
  RequestRate:
    Type: Number
    Description: Requests a second that the gateway lets through to each route.
    MinValue: 1
    Default: 25
  RequestBurst:
    Type: Number
    Description: Requests that the gateway lets through to each route at once.
    MinValue: 1
    Default: 200
  LogRetentionDays:
    Type: Number
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 180, 365]
    Default: 14
  DomainName:
    Type: String
    Description: A custom domain, such as relay.example.com. Needs CertificateArn.
    AllowedPattern: "[a-z0-9.-]*"
    Default: ""
  CertificateArn:
    Type: String
    Description: An ACM certificate for DomainName, in the stack's region.
    Default: ""
  HostedZoneId:
    Type: String
    Description: The Route 53 zone in which to make DomainName's record. Without it, point a CNAME at the DomainTarget output.
    Default: ""
  AlertEmail:
    Type: String
    Description: Turns on two alarms, which have a monthly price, and receives them.
    Default: ""
  MonthlyBudget:
    Type: Number
    Description: Mails AlertEmail when the whole account's bill passes this many US dollars. 0 is no budget. Only `make deploy` acts on it.
    MinValue: 0
    Default: 0

Rules:
  DomainNeedsCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: Set CertificateArn together with DomainName.
  BudgetNeedsEmail:
    RuleCondition: !Not [!Equals [!Ref MonthlyBudget, "0"]]
    Assertions:
      - Assert: !Not [!Equals [!Ref AlertEmail, ""]]
        AssertDescription: Set AlertEmail together with MonthlyBudget.

Conditions:
  WaitBriefly: !And [!Equals [!Ref LowConcurrency, "true"], !Not [!Equals [!Ref MaxWaitSeconds, "0"]]]
  HasApnsProduction: !Or [!Equals [!Ref Apns, production], !Equals [!Ref Apns, both]]
  HasApnsSandbox: !Or [!Equals [!Ref Apns, sandbox], !Equals [!Ref Apns, both]]
  HasDomain: !Not [!Equals [!Ref DomainName, ""]]
  HasRecord: !And [!Condition HasDomain, !Not [!Equals [!Ref HostedZoneId, ""]]]
  HasAlarms: !Not [!Equals [!Ref AlertEmail, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Architectures: [arm64]
    Handler: bootstrap
    MemorySize: 128
    Timeout: 15
    LoggingConfig:
      LogGroup: !Ref Logs
      LogFormat: JSON
      ApplicationLogLevel: INFO
      SystemLogLevel: WARN

Resources:
  Api:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: prod
      OpenApiVersion: 3.0.1 # Without one, SAM adds a second stage, unthrottled.
      Auth: {} # The functions check tokens. Without this key, cfn-lint skips the routes.
      EndpointConfiguration:
        Type: REGIONAL
      # Every type, because the app's files are compressed. SAM's Cors property
      # fails beside this, so each function answers its own preflight.
      # LocalStack ignores the first of these.
      BinaryMediaTypes: ["*~1*", "text~1*", "image~1*"]
      MethodSettings:
        - ResourcePath: /*
          HttpMethod: "*"
          ThrottlingRateLimit: !Ref RequestRate
          ThrottlingBurstLimit: !Ref RequestBurst
      GatewayResponses:
        DEFAULT_4XX:
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: "'*'"
          ResponseTemplates:
            application/json: '{"error":"bad_request","message":"API Gateway refused the request. Check its address and headers."}'
        DEFAULT_5XX: # Includes a throttled or timed-out function.
          StatusCode: 503
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: "'*'"
              Access-Control-Expose-Headers: "'Retry-After'"
              Retry-After: "'1'"
          ResponseTemplates:
            application/json: '{"error":"unavailable","message":"The relay is busy or could not finish the request. Retry it; if this goes on, read its log."}'
        THROTTLED:
          StatusCode: 429
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: "'*'"
              Access-Control-Expose-Headers: "'Retry-After'"
              Retry-After: "'1'"
          ResponseTemplates:
            application/json: '{"error":"rate_limited","message":"The relay is getting too many requests. Retry after the seconds in Retry-After."}'
        REQUEST_TOO_LARGE:
          StatusCode: 413
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: "'*'"
          ResponseTemplates:
            application/json: '{"error":"too_large","message":"Send a smaller body."}'
        MISSING_AUTHENTICATION_TOKEN: # The gateway's name for an unknown route.
          StatusCode: 404
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: "'*'"
          ResponseTemplates:
            application/json: '{"error":"not_found","message":"Nothing takes this method at this path. Check the method and the address of the relay."}'
        INVALID_SIGNATURE: # The same, when the request has a bearer token.
          StatusCode: 404
          ResponseParameters:
            Headers:
              Access-Control-Allow-Origin: "'*'"
          ResponseTemplates:
            application/json: '{"error":"not_found","message":"Nothing takes this method at this path. Check the method and the address of the relay."}'

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate # A first deployment that fails leaves no table.
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }
      TimeToLiveSpecification: { AttributeName: expires, Enabled: true }

  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  PairFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Opens a pairing
      CodeUri: build/functions/pair.zip
      Environment:
        Variables:
          TABLE_NAME: !Ref Table
          RELAY_KEY_HASH: !Ref RelayKeyHash
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action:
                - dynamodb:PutItem
              Resource: !GetAtt Table.Arn
      Events:
        Post:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: POST, Path: "/pair" }
        Preflight:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: OPTIONS, Path: "/pair" }

  ClaimFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Spends a pairing code
      CodeUri: build/functions/claim.zip
      Environment:
        Variables:
          TABLE_NAME: !Ref Table
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action:
                - dynamodb:GetItem
                - dynamodb:UpdateItem
              Resource: !GetAtt Table.Arn
      Events:
        Post:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: POST, Path: "/pair/{slot}/claim" }
        Preflight:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: OPTIONS, Path: "/pair/{slot}/claim" }

  PushFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Stores a message and notifies the owner
      CodeUri: build/functions/push.zip
      Environment:
        Variables:
          TABLE_NAME: !Ref Table
          PUSH_RATE: !Ref PushRate
          DAILY_BYTES: !Ref DailyBytes
          VAPID_PRIVATE_KEY: !Ref VapidPrivateKey
          APNS_APPLICATION: !If
            - HasApnsProduction
            - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:app/APNS/${AWS::StackName}
            - ""
          APNS_SANDBOX_APPLICATION: !If
            - HasApnsSandbox
            - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:app/APNS_SANDBOX/${AWS::StackName}
            - ""
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action:
                - dynamodb:GetItem
                - dynamodb:PutItem
                - dynamodb:UpdateItem
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action:
                - sns:Publish
              Resource:
                - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:app/APNS*/${AWS::StackName}
                - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:endpoint/APNS*/${AWS::StackName}/*
      Events:
        Post:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: POST, Path: "/channel/{id}/push" }
        Preflight:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: OPTIONS, Path: "/channel/{id}/push" }

  PullFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Returns a mailbox's messages
      CodeUri: build/functions/pull.zip
      Timeout: 28 # Above the longest wait, and below the gateway's 29 s.
      Environment:
        Variables:
          TABLE_NAME: !Ref Table
          MAX_WAIT_SECONDS: !If [WaitBriefly, "1", !Ref MaxWaitSeconds]
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action:
                - dynamodb:DeleteItem
                - dynamodb:GetItem
                - dynamodb:Query
                - dynamodb:UpdateItem
              Resource: !GetAtt Table.Arn
      Events:
        Get:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: GET, Path: "/channel/{id}/pull" }
        Preflight:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: OPTIONS, Path: "/channel/{id}/pull" }

  AckFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Deletes acknowledged messages
      CodeUri: build/functions/ack.zip
      Environment:
        Variables:
          TABLE_NAME: !Ref Table
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action:
                - dynamodb:DeleteItem
                - dynamodb:GetItem
              Resource: !GetAtt Table.Arn
      Events:
        Post:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: POST, Path: "/channel/{id}/ack" }
        Preflight:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: OPTIONS, Path: "/channel/{id}/ack" }

  DeviceFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Registers the device that is notified
      CodeUri: build/functions/device.zip
      Environment:
        Variables:
          TABLE_NAME: !Ref Table
          VAPID_PRIVATE_KEY: !Ref VapidPrivateKey
          APNS_APPLICATION: !If
            - HasApnsProduction
            - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:app/APNS/${AWS::StackName}
            - ""
          APNS_SANDBOX_APPLICATION: !If
            - HasApnsSandbox
            - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:app/APNS_SANDBOX/${AWS::StackName}
            - ""
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action:
                - dynamodb:GetItem
                - dynamodb:UpdateItem
              Resource: !GetAtt Table.Arn
            - Effect: Allow
              Action:
                - sns:CreatePlatformEndpoint
                - sns:GetEndpointAttributes
                - sns:Publish
                - sns:SetEndpointAttributes
              Resource:
                - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:app/APNS*/${AWS::StackName}
                - !Sub arn:${AWS::Partition}:sns:${AWS::Region}:${AWS::AccountId}:endpoint/APNS*/${AWS::StackName}/*
      Events:
        Put:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: PUT, Path: "/channel/{id}/device" }
        Get:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: GET, Path: "/channel/{id}/device" }
        Preflight:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: OPTIONS, Path: "/channel/{id}/device" }

  UnpairFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Revokes a channel
      CodeUri: build/functions/unpair.zip
      Timeout: 28
      Environment:
        Variables:
          TABLE_NAME: !Ref Table
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action:
                - dynamodb:BatchWriteItem
                - dynamodb:DeleteItem
                - dynamodb:GetItem
                - dynamodb:Query
              Resource: !GetAtt Table.Arn
      Events:
        Delete:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: DELETE, Path: "/channel/{id}" }
        Preflight:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: OPTIONS, Path: "/channel/{id}" }

  AppFunction:
    Type: AWS::Serverless::Function
    Properties:
      Description: Serves the phone app and /health
      CodeUri: build/functions/app.zip
      Environment:
        Variables:
          RELAY_KEY_HASH: !Ref RelayKeyHash
          MAX_WAIT_SECONDS: !If [WaitBriefly, "1", !Ref MaxWaitSeconds]
          VAPID_PUBLIC_KEY: !Ref VapidPublicKey
          GATEWAY: !Ref Gateway
      Events:
        Health:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: GET, Path: "/health" }
        HealthHead:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: HEAD, Path: "/health" }
        HealthPreflight:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: OPTIONS, Path: "/health" }
        Index:
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: GET, Path: "/" }
        Files: # Any method, so that an unknown route gets our own 404.
          Type: Api
          Properties: { RestApiId: !Ref Api, Method: ANY, Path: "/{proxy+}" }

  Domain:
    Type: AWS::ApiGateway::DomainName
    Condition: HasDomain
    Properties:
      DomainName: !Ref DomainName
      RegionalCertificateArn: !Ref CertificateArn
      EndpointConfiguration: { Types: [REGIONAL] }
      SecurityPolicy: TLS_1_2

  DomainMapping:
    Type: AWS::ApiGateway::BasePathMapping
    Condition: HasDomain
    Properties:
      DomainName: !Ref Domain
      RestApiId: !Ref Api
      Stage: !Ref Api.Stage

  DomainRecord:
    Type: AWS::Route53::RecordSet
    Condition: HasRecord
    Properties:
      HostedZoneId: !Ref HostedZoneId
      Name: !Ref DomainName
      Type: A
      AliasTarget:
        DNSName: !GetAtt Domain.RegionalDomainName
        HostedZoneId: !GetAtt Domain.RegionalHostedZoneId

  Alerts:
    Type: AWS::SNS::Topic
    Condition: HasAlarms
    Properties:
      Subscription:
        - { Protocol: email, Endpoint: !Ref AlertEmail }
      # `make deploy` makes the budget itself, since many regions lack that resource.
      # The tag makes a new amount a change to the stack, which then keeps it.
      Tags:
        - { Key: MonthlyBudget, Value: !Ref MonthlyBudget }

  FailureAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: The relay is failing requests, or has run out of Lambda concurrency.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions:
        - { Name: ApiName, Value: !Ref "AWS::StackName" }
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alerts]

  TrafficAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasAlarms
    Properties:
      AlarmDescription: The relay had over 20,000 requests in an hour, about what one agent makes in a month.
      Namespace: AWS/ApiGateway
      MetricName: Count
      Dimensions:
        - { Name: ApiName, Value: !Ref "AWS::StackName" }
      Statistic: SampleCount
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 20000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alerts]

Outputs:
  Url:
    Description: The address of the app and the relay.
    Value: !If
      - HasDomain
      - !Sub https://${DomainName}
      - !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/prod
  GatewayUrl:
    Description: The same relay, without the custom domain.
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/prod
  DomainTarget:
    Condition: HasDomain
    Description: Where DomainName must point.
    Value: !GetAtt Domain.RegionalDomainName
  ApiId:
    Value: !Ref Api
  TableName:
    Value: !Ref Table
  LogGroup:
    Value: !Ref Logs
